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

#[cfg(target_os = "linux")]
fn is_own_socket(client: SocketAddr, server: SocketAddr) -> bool {
    let user = rustix::process::geteuid().as_raw();
    ["/proc/net/tcp", "/proc/net/tcp6"].iter().any(|path| {
        let table = std::fs::read_to_string(path).unwrap_or_default();
        owner_in_proc(&table, client, server) == Some(user)
    })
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
