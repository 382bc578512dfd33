//! Whose program is at the other end of a connection on loopback. Each system keeps that in its own table of sockets.

use std::net::{IpAddr, SocketAddr};

use tokio::sync::OnceCell;

use crate::sync::blocking;

/// The table may change while it is read, and a row then be missed.
const READINGS: usize = 3;

pub(super) struct Peer {
    client: SocketAddr,
    server: SocketAddr,
    is_own_user: OnceCell<bool>,
}

impl Peer {
    pub(super) fn new(client: SocketAddr, server: SocketAddr) -> Self {
        Self {
            client: canonical(client),
            server: canonical(server),
            is_own_user: OnceCell::new(),
        }
    }

    /// Whether it is run by the user who runs the server. False where the system does not say.
    pub(super) async fn is_own_user(&self) -> bool {
        let (client, server) = (self.client, self.server);
        let look_up = move || Ok((0..READINGS).any(|_| is_own_socket(client, server)));
        let known = self
            .is_own_user
            .get_or_init(|| async { blocking(look_up).await.unwrap_or(false) });
        *known.await
    }
}

/// A program may reach an IPv4 address through an IPv6 socket.
fn canonical(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(address.ip().to_canonical(), address.port())
}

/// Reading the whole table takes milliseconds, so it is left for kernels that answer no query.
#[cfg(target_os = "linux")]
fn is_own_socket(client: SocketAddr, server: SocketAddr) -> bool {
    let listed = |path| owner_in_proc(&std::fs::read_to_string(path).ok()?, client, server);
    let owner = owner_by_query(client, server)
        .or_else(|| listed("/proc/net/tcp"))
        .or_else(|| listed("/proc/net/tcp6"));
    owner == Some(rustix::process::geteuid().as_raw())
}

/// The messages are those of sock_diag(7): an `inet_diag_req_v2` and an `inet_diag_msg`, each after its header.
#[cfg(target_os = "linux")]
fn owner_by_query(client: SocketAddr, server: SocketAddr) -> Option<u32> {
    use socket2::{Socket, Type};

    const BY_FAMILY: [u8; 2] = 20_u16.to_ne_bytes();
    const REQUEST_BYTES: u32 = 72;
    const ANY_STATE: [u8; 4] = [0xff; 4];
    const NO_COOKIE: [u8; 8] = [0xff; 8];
    let padded = |address: SocketAddr| match address.ip() {
        IpAddr::V4(ip) => (u128::from(ip.to_bits()) << 96).to_be_bytes(),
        IpAddr::V6(ip) => ip.octets(),
    };
    let family = if client.is_ipv4() {
        libc::AF_INET
    } else {
        libc::AF_INET6
    };
    let ports = [client.port(), server.port()]
        .map(u16::to_be_bytes)
        .concat();
    let (sequence_and_sender, interface) = ([0; 8], [0; 4]);
    let request: [&[u8]; _] = [
        &REQUEST_BYTES.to_ne_bytes(),
        &BY_FAMILY,
        &(libc::NLM_F_REQUEST as u16).to_ne_bytes(),
        &sequence_and_sender,
        &[family as u8, libc::IPPROTO_TCP as u8, 0, 0],
        &ANY_STATE,
        &ports,
        &padded(client),
        &padded(server),
        &interface,
        &NO_COOKIE,
    ];
    let protocol = Some(libc::NETLINK_SOCK_DIAG.into());
    let kernel = Socket::new(libc::AF_NETLINK.into(), Type::DGRAM, protocol).ok()?;
    kernel.send(&request.concat()).ok()?;
    let mut reply = [0; 88];
    std::io::Read::read(&mut &kernel, &mut reply).ok()?;
    let [.., user, inode] = reply.as_chunks::<4>().0 else {
        return None;
    };
    // With the connection gone, the answer may be about a listener on that port.
    let is_meant = reply[4..6] == BY_FAMILY && reply[20..24] == ports && *inode != [0; 4];
    is_meant.then(|| u32::from_ne_bytes(*user))
}

#[cfg(all(unix, not(target_os = "linux")))]
fn is_own_socket(client: SocketAddr, server: SocketAddr) -> bool {
    let user = format!("-u{}", rustix::process::geteuid().as_raw());
    let port = format!("-iTCP:{}", client.port());
    let program = if cfg!(target_os = "macos") {
        "/usr/sbin/lsof"
    } else {
        "lsof"
    };
    is_in_lsof(
        &printed_by(program, &["-nPw", "-Fn", "-a", &user, &port]),
        client,
        server,
    )
}

#[cfg(windows)]
fn is_own_socket(client: SocketAddr, server: SocketAddr) -> bool {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let run = |program: &str, arguments: &[&str]| {
        printed_by(
            &format!(r"{}\System32\{program}", variable("SystemRoot")),
            arguments,
        )
    };
    let Some(process) = process_in_netstat(&run("netstat.exe", &["-ano"]), client, server) else {
        return false;
    };
    let by_id = format!("PID eq {process}");
    let by_user = format!("USERNAME eq {}", run("whoami.exe", &[]).trim());
    run(
        "tasklist.exe",
        &["/NH", "/FO", "CSV", "/FI", &by_id, "/FI", &by_user],
    )
    .contains(&format!(",\"{process}\","))
}

#[cfg(not(target_os = "linux"))]
fn printed_by(program: &str, arguments: &[&str]) -> String {
    let output = std::process::Command::new(program).args(arguments).output();
    crate::text::encoding::text_of(&output.map(|output| output.stdout).unwrap_or_default())
}

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
fn owner_in_proc(table: &str, client: SocketAddr, server: SocketAddr) -> Option<u32> {
    table.lines().find_map(|row| {
        let cells = Vec::from_iter(row.split_whitespace());
        let [_, from, to, _, _, _, _, user, _, inode, ..] = cells[..] else {
            return None;
        };
        // A socket that its program has closed has no inode, and is listed as root's.
        let is_meant = inode != "0" && proc_address(from)? == client && proc_address(to)? == server;
        user.parse().ok().filter(|_| is_meant)
    })
}

/// It is written in hexadecimal, in words of 32 bits that have this machine's order of bytes.
fn proc_address(written: &str) -> Option<SocketAddr> {
    let (host, port) = written.split_once(':')?;
    let mut bytes = Vec::new();
    for start in (0..host.len()).step_by(8) {
        bytes.extend(
            u32::from_str_radix(host.get(start..start + 8)?, 16)
                .ok()?
                .to_ne_bytes(),
        );
    }
    let ip = match <[u8; 4]>::try_from(bytes) {
        Ok(four) => IpAddr::from(four),
        Err(bytes) => IpAddr::from(<[u8; 16]>::try_from(bytes).ok()?),
    };
    Some(canonical(SocketAddr::new(
        ip,
        u16::from_str_radix(port, 16).ok()?,
    )))
}

#[cfg(any(test, all(unix, not(target_os = "linux"))))]
fn is_in_lsof(listing: &str, client: SocketAddr, server: SocketAddr) -> bool {
    let mut sockets = listing
        .lines()
        .filter_map(|line| line.strip_prefix('n')?.split_once("->"));
    sockets.any(|(from, to)| is_written(client, from) && is_written(server, to))
}

#[cfg(any(test, windows))]
fn process_in_netstat(listing: &str, client: SocketAddr, server: SocketAddr) -> Option<u32> {
    listing
        .lines()
        .find_map(|row| match Vec::from_iter(row.split_whitespace())[..] {
            ["TCP", from, to, .., process]
                if is_written(client, from) && is_written(server, to) =>
            {
                process.parse().ok()
            }
            _ => None,
        })
}

#[cfg(any(test, not(target_os = "linux")))]
fn is_written(address: SocketAddr, written: &str) -> bool {
    written.parse().map(canonical) == Ok(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends() -> (SocketAddr, SocketAddr) {
        let at = |port| SocketAddr::from(([127, 0, 0, 1], port));
        (at(0xC001), at(0x2677))
    }

    #[tokio::test]
    async fn a_connection_of_this_process_is_its_users_and_a_closed_one_is_nobodys() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let server = listener.local_addr().unwrap();
        let stream = std::net::TcpStream::connect(server).unwrap();
        let (_accepted, client) = listener.accept().unwrap();
        assert!(Peer::new(client, server).is_own_user().await);
        drop(stream);
        assert!(!Peer::new(client, server).is_own_user().await);
    }

    #[cfg(target_endian = "little")]
    #[test]
    fn the_owner_is_that_of_the_clients_end() {
        let (client, server) = ends();
        let mapped = "0000000000000000FFFF00000100007F";
        let table = format!(
            "0: 0100007F:2677 0100007F:C001 01 0:0 00:0 0 1000 0 71 1\n\
             1: {mapped}:C001 {mapped}:2677 01 0:0 00:0 0 1001 0 72 1"
        );
        assert_eq!(owner_in_proc(&table, client, server), Some(1001));

        let accepted = "p7\nf5\nn127.0.0.1:9847->127.0.0.1:49153\n";
        assert!(!is_in_lsof(accepted, client, server));
        assert!(is_in_lsof(
            "n127.0.0.1:49153->127.0.0.1:9847",
            client,
            server
        ));

        let listing = "  TCP  127.0.0.1:9847  127.0.0.1:49153  ESTABLISHED  7\r\n  \
            TCP  127.0.0.1:49153  127.0.0.1:9847  HERGESTELLT  8\r\n";
        assert_eq!(process_in_netstat(listing, client, server), Some(8));
    }
}
