//! A small project with a bug, and a model that edits it.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Act, Endpoint, Home};

pub const UNITTEST: &str = "python3 -m unittest -q";
pub const BUGGY: &str = "def area(w, h):\n    return w + h\n\n\ndef half(n):\n    return n / 2\n";
const TEST: &str = "import unittest\nfrom shapes import area, half\n\n\nclass Shapes(unittest.TestCase):\n    \
    def test_all(self):\n        self.assertEqual((area(2, 3), half(3)), (6, 1.5))\n";
pub const COMMIT: &str = "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm start";

pub fn edit(path: &str, search: &str, replacement: &str) -> String {
    format!(
        "That line is wrong.\n\n{path}\n<<<<<<< SEARCH\n{search}\n=======\n{replacement}\n>>>>>>> REPLACE\n"
    )
}

pub fn right_edit() -> String {
    edit("shapes.py", "    return w + h", "    return w * h")
}

impl Endpoint {
    /// Gives these replies in turn, and the last from then on.
    pub fn saying(replies: &[String]) -> Self {
        let (replies, given) = (replies.to_vec(), AtomicUsize::new(0));
        Self::new(move |_| {
            Act::Say(replies[given.fetch_add(1, Ordering::SeqCst).min(replies.len() - 1)].clone())
        })
    }
}

impl Home {
    /// With a temporary folder of its own, in `tmp`.
    pub fn for_copies(self) -> Self {
        let temporary = self.path("tmp");
        std::fs::create_dir(&temporary).unwrap();
        let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
        self.env(variable, temporary.to_str().unwrap())
    }

    /// With `shapes.py` and its test, committed.
    pub fn with_shapes(self) -> Self {
        self.write("work/shapes.py", BUGGY)
            .write("work/test_shapes.py", TEST)
            .write("work/.gitignore", "build/\nsecret.txt\n");
        self.shell(COMMIT).exits(0);
        self.for_copies()
    }

    /// Every name, mode, link and byte in `work`.
    pub fn tree_digest(&self) -> String {
        let script = "find . | sort; find . -type f -perm -100 | sort; find . -type f -exec cksum {} + | sort";
        self.shell(script).exits(0).stdout
    }

    pub fn has_no_copies(&self) -> bool {
        self.path("tmp").read_dir().unwrap().next().is_none()
    }
}
