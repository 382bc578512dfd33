//! What the sandbox adds to a check, beside the same run with `--no-sandbox`.

use crate::support::{Endpoint, Home};
use crate::{heading, median, millis};

const READS: &str = "for n in range(20000): open(\"main.py\").close()";
const WRITES: &str =
    "import os\nfor n in range(10000): open(\"made\", \"w\").close(); os.remove(\"made\")";

pub(crate) fn run() {
    heading(&["The check", "Confined", "Not", "Ratio"]);
    for (name, program, login) in [
        ("does nothing", None, false),
        ("opens 20,000 files to read", Some(READS), false),
        ("the same, with a login inside a cache", Some(READS), true),
        ("makes and removes 10,000 files", Some(WRITES), false),
    ] {
        let home = Home::with(&Endpoint::saying(&[String::new()])).for_copies();
        home.write("work/main.py", program.unwrap_or_default());
        if login {
            home.write(".cargo/credentials.toml", "");
        }
        let check = program.map_or("true", |_| "python3 main.py");
        let [confined, free] = [&[][..], &["--no-sandbox"]].map(|flags| {
            let arguments = [&["fix", "--check", check], flags].concat();
            median((0..7).map(|_| millis(|| drop(home.run(&arguments).exits(0)))))
        });
        println!(
            "| {name} | {confined:.0} ms | {free:.0} ms | {:.2} |",
            confined / free
        );
    }
}
