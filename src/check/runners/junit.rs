//! JUnit's XML, as the many programs write it.

use anyhow::{Result, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use crate::check::{TestResult, TestStatus};

/// Of suites within suites, so many go into a name.
const MOST_SUITES: usize = 8;

/// None if it is of another format.
pub(super) fn cases_in(xml: &str) -> Result<Option<Vec<(String, TestResult)>>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut cases, mut case) = (Vec::new(), None::<(String, TestResult)>);
    let (mut suites, mut has_suite) = (Vec::new(), false);
    loop {
        let event = match reader.read_event() {
            Err(_) if !has_suite => break,
            event => event?,
        };
        match event {
            Event::Start(tag) => match (tag.local_name().as_ref(), &mut case) {
                ("testsuites" | "testsuite", _) => {
                    has_suite = true;
                    suites.push(tag.clone());
                }
                ("testcase", _) => case = Some(case_of(&tag, &suites)),
                ("failure" | "error", Some((_, result))) => {
                    result.status = TestStatus::Failed;
                    result.message += &failure_in(&tag, &mut reader)?;
                }
                ("skipped", Some((_, result))) if result.status == TestStatus::Passed => {
                    result.status = TestStatus::Skipped;
                }
                _ => {}
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                "testsuites" | "testsuite" => drop(suites.pop()),
                "testcase" => cases.extend(case.take()),
                _ => {}
            },
            Event::Eof => break,
            _ => {}
        }
    }
    ensure!(suites.is_empty(), "it breaks off");
    Ok(has_suite.then_some(cases))
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    let value = found.normalized_value(XmlVersion::Implicit1_0);
    Some(value.unwrap_or(found.value.clone()).into_owned()).filter(|value| !value.is_empty())
}

/// Where each case has the same class, the suites tell them apart.
fn case_of(tag: &BytesStart, suites: &[BytesStart]) -> (String, TestResult) {
    let suites = &suites[suites.len().saturating_sub(MOST_SUITES)..];
    let named = (suites.iter()).filter(|suite| suite.local_name().as_ref() == "testsuite");
    let mut parts = Vec::from_iter(named.filter_map(|suite| attribute(suite, "name")));
    parts.extend(attribute(tag, "classname"));
    parts.extend(attribute(tag, "name"));
    parts.dedup();
    let result = TestResult {
        status: match attribute(tag, "status").as_deref() {
            Some("fail" | "failed") => TestStatus::Failed,
            Some("notrun" | "disabled" | "skipped") => TestStatus::Skipped,
            _ => TestStatus::Passed,
        },
        file: attribute(tag, "file").or_else(|| attribute(suites.last()?, "file")),
        line: attribute(tag, "line").and_then(|line| line.parse().ok()),
        ..TestResult::default()
    };
    (parts.join("::"), result)
}

/// Reads up to the end of `tag`.
fn failure_in(tag: &BytesStart, reader: &mut Reader<&[u8]>) -> Result<String> {
    let mut details = String::new();
    loop {
        match reader.read_event()? {
            Event::Text(text) => details += &text,
            Event::CData(text) => details += &text,
            Event::GeneralRef(name) => {
                let written = format!("&{};", &*name);
                details += escape::unescape(&written).as_deref().unwrap_or(&written);
            }
            Event::End(end) if end.name() == tag.name() => break,
            Event::Eof => break,
            _ => {}
        }
    }
    let summary = attribute(tag, "message").filter(|summary| !details.contains(summary));
    Ok(format!("{}\n{details}\n", summary.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_case_is_read_with_its_status_and_message() {
        let xml = "<?xml version='1.0'?><testsuites name='all'><testsuite name='a.B' file='b.kt'>
            <testcase classname='a.B' name='x &lt; y' line='3'><failure message='no'>1 &amp; <![CDATA[<2>]]>\x1b</failure></testcase>
            <testcase name='off'><skipped/></testcase><testcase name='off too' status='notrun'/>
            <testcase name='on'><flakyFailure/><system-out><![CDATA[<failure/>]]></system-out></testcase>
            </testsuite></testsuites>";
        let cases = cases_in(xml).unwrap().unwrap();
        let told = (cases.iter()).map(|(name, it)| format!("{name} {:?}", it.status));
        assert_eq!(
            itertools::join(told, ", "),
            "a.B::x < y Failed, a.B::off Skipped, a.B::off too Skipped, a.B::on Passed"
        );
        assert_eq!(cases[0].1.message, "no\n1 & <2>\x1b\n");
        for foreign in ["", "<failsafe-summary/>", "<a></b>"] {
            assert!(cases_in(foreign).unwrap().is_none());
        }
        for broken in [&xml[..200], &"<testsuite>".repeat(100_000)] {
            assert!(cases_in(broken).is_err());
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn a_report_gives_its_failures_or_an_error_wherever_it_is_cut(
            cases in prop::collection::vec((r#"x[<>&"'思\]]{0,5}"#, any::<bool>()), 1..5),
            cut in any::<prop::sample::Index>(),
        ) {
            let case = |(name, has_failed): &(String, bool)| {
                let inside = if *has_failed { "<failure/>" } else { "<system-out><![CDATA[<failure/>]]></system-out>" };
                format!("<testcase name='{}'>{inside}</testcase>", quick_xml::escape::escape(name))
            };
            let xml = format!("<testsuite>{}</testsuite>", String::from_iter(cases.iter().map(case)));
            let read = cases_in(&xml).unwrap().unwrap().into_iter();
            prop_assert_eq!(Vec::from_iter(read.map(|(name, it)| (name, it.status == TestStatus::Failed))), cases);
            let start = &xml[..xml.floor_char_boundary(cut.index(xml.len()))];
            prop_assert!(!matches!(cases_in(start), Ok(Some(_))), "{}", start);
        }
    }
}
