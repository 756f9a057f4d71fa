//! Saved logs open, however they were copied, cut or damaged.

use elicit_runtime::Recording;
use elicit_runtime::testing::json;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Never edit this file: it stands for the logs that users have saved.
const VERSION_1: &str = include_str!("logs/version-1.jsonl");

#[test]
fn a_log_of_version_1_opens() {
    let project = Recording::read(VERSION_1)
        .unwrap()
        .project("shop-run")
        .unwrap();
    assert_eq!(project.main_rs, include_str!("logs/version-1.rs.txt"));
    for line in [
        "version = \"0.9.1\"",
        "default-features = false",
        "\"sqlite-bundled\"",
        "path = \"/srv/shop\"",
    ] {
        assert!(project.cargo_toml.contains(line), "{}", project.cargo_toml);
    }
}

#[test]
fn the_rarer_lines_of_version_1_open() {
    let need = json!({"name": "serde_json", "source": {"declared_by": env!("CARGO_MANIFEST_DIR")}, "features": [], "default_features": true});
    let log = format!(
        "{VERSION_1}{}\n",
        json!({"tool": "a", "steps": [], "needs": [need], "from_a_later_release": 1})
    );
    assert!(
        Recording::read(&log)
            .unwrap()
            .project("a")
            .unwrap()
            .cargo_toml
            .contains("serde_json")
    );

    let log = log + r#"{"tool":"hidden","steps":[],"error":"its function is not `pub`"}"#;
    let text = Recording::read(log)
        .unwrap()
        .project("a")
        .unwrap_err()
        .to_string();
    assert_eq!(
        text,
        "call 7 to `hidden` cannot be written as code: its function is not `pub`"
    );
}

#[test]
fn what_is_no_log_is_refused_with_the_cause() {
    let deep =
        json!({"tool": "deep", "steps": [{"code": "(".repeat(50_000) + &")".repeat(50_000)}]});
    for (log, cause) in [
        (String::new(), "not a log"),
        (
            VERSION_1.replacen("{\"elicit_log\":1}\n", "", 1),
            "not a log",
        ),
        (VERSION_1.replacen(":1}", ":2}", 1), "version 2"),
        (VERSION_1.replace("\"uses\":[\"pool\"]}]}", ""), "line 3 "),
        (VERSION_1.repeat(2), "line 7 "),
        (format!("{VERSION_1}hello"), "line 7 "),
        (format!("{VERSION_1}{deep}"), "`deep`"),
    ] {
        let text = Recording::read(log)
            .and_then(|log| log.project("a"))
            .unwrap_err()
            .to_string();
        assert!(text.contains(cause), "{text}");
    }
}

fn encoded(text: &str, encoding: u8) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        0 => text.into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cut_loses_only_the_line_that_it_goes_through(
        tools in prop::collection::vec(any::<String>(), 0..6),
        line_end in prop::sample::select(&["\n", "\r\n", "\r", " \n\n"][..]),
        encoding in 0..4_u8,
        cut in any::<prop::sample::Index>(),
        zeros in 0..3_usize,
    ) {
        let mut text = "{\"elicit_log\":1}".to_owned();
        let mut ends = vec![encoded(&text, encoding).len()];
        for tool in &tools {
            text += &format!("{line_end}{}", json!({"tool": tool, "steps": [{"code": tool}]}));
            ends.push(encoded(&text, encoding).len());
        }
        let whole = encoded(&(text + line_end), encoding);
        let recording = Recording::read(&whole).unwrap();
        prop_assert_eq!(recording.torn_line(), None);
        prop_assert_eq!(Vec::from_iter(recording.tools()), tools.clone());

        let cut = ends[0] + cut.index(whole.len() - ends[0]);
        let zeros = vec![0; if encoding < 2 { zeros } else { 0 }];
        let recording = Recording::read([&whole[..cut], &zeros].concat()).unwrap();
        let kept = ends.iter().filter(|&&end| end <= cut).count() - 1;
        prop_assert_eq!(Vec::from_iter(recording.tools()), &tools[..kept]);
        let gap = encoded(line_end, encoding).len() + 2;
        prop_assert!(recording.torn_line().is_some() || cut <= ends[kept] + gap);
    }

    #[test]
    fn damage_is_an_error_or_keeps_every_call(at in any::<prop::sample::Index>(), byte: u8) {
        let mut log = VERSION_1.as_bytes().to_vec();
        let at = at.index(log.len());
        log[at] = byte;
        if let Ok(recording) = Recording::read(log) {
            prop_assert_eq!(recording.tools().len() + usize::from(recording.torn_line().is_some()), 5);
            if let Ok(project) = recording.project("a") {
                prop_assert!(project.main_rs.contains("fn main()"));
            }
        }
    }
}
