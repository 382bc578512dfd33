//! rtk's entries in other programs' settings.

use serde_json::{Value, json};

use crate::support::Home;

#[test]
fn a_hook_is_installed_once_and_taken_out_with_no_trace() {
    let others = r#"[{"hooks": [{"type": "command", "command": "notify done"}]}]"#;
    for (client, file, event) in [
        ("claude-code", ".claude/settings.json", "Stop"),
        ("codex", ".codex/hooks.json", "Stop"),
        ("gemini-cli", ".gemini/settings.json", "AfterAgent"),
        ("cursor", ".cursor/hooks.json", "stop"),
    ] {
        let (home, file) = (Home::new(), &format!("work/{file}"));
        let before = format!(
            "{{\r\n\t// Mine\r\n\t\"version\": 1,\r\n\t\"hooks\": {{\r\n\t\t\"{event}\": {others}\r\n\t}}\r\n}}\r\n"
        );
        home.write(file, &before).shell("git init -q").exits(0);
        let install = |flags: &[&str]| home.json(&[&["hook", "install", client], flags].concat());
        install(&["--check", "stale-check"]);
        install(&["--check", r#"echo "it's" \ $X"#]);
        assert_eq!(install(&[])["changed"], false);
        let now = home.read(file);
        assert!(
            now.matches("hook stop").count() == 1
                && now.contains("// Mine")
                && !now.contains("stale-check"),
            "{now}"
        );
        assert_eq!(install(&[])["check"], r#"echo "it's" \ $X"#);
        home.run(&["hook", "uninstall", client]).exits(0);
        let words = |text: &str| String::from_iter(text.split_whitespace());
        assert_eq!(words(&home.read(file)), words(&before));
    }
}

#[test]
fn settings_that_cannot_be_understood_are_left_alone() {
    for broken in [
        "{\"a\": ",
        "[]",
        r#"{"hooks": 1, "mcpServers": {"rtk": {"command": "docker"}}}"#,
    ] {
        let home = Home::new();
        home.write(".gemini/settings.json", broken);
        for command in [
            &["hook", "install", "gemini-cli", "--user"][..],
            &["mcp-config", "gemini-cli", "--install"],
        ] {
            home.run(command).exits(2).says("left as it is");
        }
        assert_eq!(home.read(".gemini/settings.json"), broken);
    }
}

#[test]
fn the_server_is_merged_in_and_keeps_what_the_user_has_set() {
    let home = Home::new().env("GROQ_API_KEY", "gsk-not-for-any-file");
    let own = json!({"command": "/gone/rtk", "args": ["serve", "--max-wait", "9s"], "trust": true, "env": {"GROQ_API_KEY": "$MINE"}});
    home.write(
        ".gemini/settings.json",
        json!({"theme": "dark", "mcpServers": {"other": {}, "rtk": own}}).to_string(),
    )
    .write(
        ".codex/config.toml",
        "# Mine\nmodel = 'm'\n\n[mcp_servers.other]\ncommand = 'x' # too\n",
    );
    for client in ["gemini-cli", "codex", "codex"] {
        home.run(&["mcp-config", client, "--install"]).exits(0);
    }
    let settings: Value = serde_json::from_str(&home.read(".gemini/settings.json")).unwrap();
    let entry = &settings["mcpServers"]["rtk"];
    assert_eq!(
        json!([
            settings["theme"],
            entry["command"],
            entry["args"],
            entry["trust"],
            entry["env"]["GROQ_API_KEY"]
        ]),
        json!([
            "dark",
            env!("CARGO_BIN_EXE_rtk"),
            own["args"],
            true,
            "$MINE"
        ])
    );
    let config = home.read(".codex/config.toml");
    assert!(
        config.starts_with("# Mine\nmodel = 'm'\n\n[mcp_servers.other]\ncommand = 'x' # too\n")
    );
    let printed: Value = toml::from_str(&home.run(&["mcp-config", "codex"]).stdout).unwrap();
    assert_eq!(
        toml::from_str::<Value>(&config).unwrap()["mcp_servers"]["rtk"],
        printed["mcp_servers"]["rtk"]
    );
    assert!(
        home.read(".agents/skills/rtk/SKILL.md")
            .starts_with("---\nname: \"rtk\"\n")
    );
    assert_eq!(
        home.path(".agents/skills/rtk").read_dir().unwrap().count(),
        1
    );
}
