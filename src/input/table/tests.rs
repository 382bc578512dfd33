use std::io::Write;

use proptest::prelude::*;

use super::*;

fn open(bytes: &[u8], layout: &Layout) -> Result<(Table, tempfile::NamedTempFile)> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    Ok((Table::open(file.path(), layout)?, file))
}

/// Each row's problem and accepted answers.
fn read_with(mut layout: Layout, bytes: &[u8]) -> Result<Vec<(String, Vec<String>)>> {
    let (table, _file) = open(bytes, &layout)?;
    layout.fit(&table, usize::MAX, &mut Vec::new())?;
    let task = |row: Row| {
        Ok((
            layout.problem(&row)?.unwrap_or_default(),
            layout.accepted(&row)?,
        ))
    };
    table.rows()?.map(|row| task(row?)).collect()
}

fn read(source: &str) -> Result<Vec<(String, Vec<String>)>> {
    read_with(Layout::default(), source.as_bytes())
}

#[test]
fn every_usual_form_gives_the_same_task() {
    let long = "18446744073709551617";
    let csv = format!("problem,expected\n\"é, b\",{long}\n,\n");
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(csv.as_bytes()).unwrap();
    let texts = [
        format!("sep=;\r\n Question ;Answer;\r\né, b;{long};\r\n"),
        format!(
            "\u{feff}\"My\" tasks, 2026\n\n[draft]\nPrompt|Correct Answer\né, b|{long}\nPrompt|Correct Answer\n"
        ),
        format!("id\tinput\ttarget\r7\té, b\t{long}"),
        format!(
            "\n{{\"tags\": [{{\"question\": 1}}], \"Question\": \"é, b\", \"answer\": {long}}}\n\n"
        ),
        format!("[{{\"problem\": \"é, b\", \"expected\": \"{long}\"}}]"),
        format!(
            "{{\"by\": [{{\"name\": \"]\"}}], \"n\": 1,\n\"examples\": [\n{{\"input\": \"é, b\", \"target\": {long}}}], \"tags\": []}}"
        ),
    ];
    let encoded = [
        encoding_rs::WINDOWS_1252.encode(&csv).0.into_owned(),
        format!("\u{feff}{csv}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        zipped.finish().unwrap(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let tasks = read_with(Layout::default(), &bytes).unwrap();
        assert_eq!(
            tasks,
            [("é, b".into(), vec![long.into()])],
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn options_are_listed_and_the_right_one_is_its_letter() {
    for source in [
        r#"{"question": "Q", "choices": ["Rome", "Oslo", "Lima"], "answer": 1}
            {"question": "R", "choices": ["x", "y"], "answer": 0}"#,
        r#"{"question": "Q", "options": ["A)Rome", "B)Oslo", "C)Lima"], "answer": "b"}"#,
        r#"{"question": "Q", "options": {"A": "Rome", "B": "Oslo", "C": "Lima"}, "answer": "Oslo"}"#,
        r#"{"question": "Q", "choices": {"text": ["Rome", "Oslo", "Lima"], "label": ["1", "2", "3"]}, "answerKey": "2"}"#,
        r#"{"input": "Q", "target_scores": {"Rome": 0, "Oslo": 1, "Lima": 0}}"#,
        r#"{"question": {"stem": "Q", "choices": [{"text": "Rome", "label": "A"}, {"text": "Oslo", "label": "B"}, {"text": "Lima", "label": "C"}]}, "answerKey": "B"}"#,
        r#"{"question": "Q", "opa": "Rome", "opb": "Oslo", "opc": "Lima", "cop": 1}
            {"question": "R", "opa": "x", "opb": "y", "cop": 0}"#,
        "question,Option 1,Option 2,Option 3,answer\nQ,Rome,Oslo,Lima,B",
        "Question,A,B,C,D,Answer\nQ,Rome,Oslo,Lima,,B",
        "question,choices,answer\nQ,\"['Rome', 'Oslo', 'Lima']\",2\nR,\"['x', 'y']\",2",
    ] {
        assert_eq!(
            read(source).unwrap()[0],
            ("Q\n\nA) Rome\nB) Oslo\nC) Lima".into(), vec!["B".into()]),
            "{source}"
        );
    }
    let figures = r#"{"question": "Q", "choices": ["1", "2", "4"], "answer": 2}
        {"question": "Q", "choices": ["1", "2", "4"], "answer": 0}"#;
    assert_eq!(read(figures).unwrap()[0].1, ["C"]);
}

#[test]
fn an_expected_answer_may_have_several_spellings() {
    for (source, accepted) in [
        (
            r#"{"input": "Q", "target": ["a", "b"]}"#,
            &["a", "b", r#"["a", "b"]"#][..],
        ),
        (r#"{"input": "Q", "target": [1, 2]}"#, &["[1, 2]"]),
        (r#"{"input": "Q", "target": "3,5"}"#, &["3,5"]),
        (r#"{"input": "Q", "target": true}"#, &["true", "yes"]),
        (
            r#"{"input": "Q", "choices": ["x", "y"], "target": ["A", "B"]}"#,
            &["A, B"],
        ),
        ("input;target\nQ;1.000\nR;1,5", &["1000"]),
        ("input;target\nQ;1.234,5", &["1234.5", "1.234,5"]),
        ("input;target\nQ;1,2E+11", &["1.2E+11", "1,2E+11"]),
        ("input,target\nQ,\"1,234\"", &["1,234"]),
    ] {
        assert_eq!(read(source).unwrap()[0].1, accepted, "{source}");
    }
}

#[test]
fn a_template_names_any_other_layout() {
    let layout = || {
        Layout::new(
            Some(r#"{{ Title }}: {{meta.body}} as {{"a": 1}}"#.parse().unwrap()),
            Some("kind".into()),
        )
    };
    let tasks = read_with(
        layout(),
        br#"{"title": "{{kind}}", "meta": {"body": "b"}, "kind": "bug"}"#,
    )
    .unwrap();
    assert_eq!(
        tasks,
        [(r#"{{kind}}: b as {{"a": 1}}"#.into(), vec!["bug".into()])]
    );
    assert!(
        read_with(layout(), b"titel,kind\na,b")
            .unwrap_err()
            .hint
            .contains("`titel`")
    );
    assert!("Classify it".parse::<Template>().is_err());
}

#[test]
fn a_template_letters_the_options() {
    let layout = Layout::new("{{ctx}}\n{{endings}}".parse().ok(), None).counting_from(Some(0));
    let tasks = read_with(
        layout,
        br#"{"ctx": "He", "endings": ["flies", "works"], "label": 1}"#,
    )
    .unwrap();
    assert_eq!(
        tasks,
        [(
            "He\nA) flies\nB) works".into(),
            vec!["B) works".into(), "1".into()]
        )]
    );
}

#[test]
fn neither_a_title_nor_a_row_is_taken_for_the_header() {
    for (source, problems) in [
        (
            "id,text,type\n1,hello,greeting\n2,task,question",
            ["hello", "task"],
        ),
        ("Task,arithmetic\nquestion,answer\na,1\nb,2", ["a", "b"]),
        ("text\ncat\ntext", ["cat", "text"]),
    ] {
        let tasks = read(source).unwrap();
        assert_eq!(Vec::from_iter(tasks.iter().map(|task| &task.0)), problems);
    }
}

#[test]
fn no_column_of_text_is_left_out_however_short_unspaced_or_late() {
    let last_problem = |judge, source: &str| {
        let tasks = read_with(Layout::default().judged_by(judge), source.as_bytes());
        tasks.map_or_else(|error| error.message, |mut tasks| tasks.pop().unwrap().0)
    };
    let late = format!(
        "question,note\n{}Q,Ann beat Bob today\nQ,So.",
        "Q,\n".repeat(2000)
    );
    let worked =
        "question,context,topic,rationale,answer\nQ,Tom ran.,sport,It is so because of that,1";
    let nested = r#"{"input": "Q", "tags": {"a": 1, "b": 2}, "tests": ["assert f(1) == 2"]}"#;
    for (judge, source, expected) in [
        (Judge::Nobody, &*late, "note: So.\n\nQ"),
        (
            Judge::Nobody,
            "text,note\nQ,今天的天气非常好",
            "note: 今天的天气非常好\n\nQ",
        ),
        (
            Judge::Nobody,
            "instruction,input\nAdd.,1 2",
            "instruction: Add.\n\n1 2",
        ),
        (
            Judge::Nobody,
            "id,question,review\n7,Q,อาหารอร่อยมาก",
            "review: อาหารอร่อยมาก\n\nQ",
        ),
        (
            Judge::Nobody,
            "question,review,stars\nQ,Bad,1",
            "review: Bad\n\nstars: 1\n\nQ",
        ),
        (Judge::Answers, worked, "context: Tom ran.\n\nQ"),
        (Judge::Answers, "question,level\nQ,Level 5", "Q"),
        (Judge::Check, nested, "Q"),
        (
            Judge::Check,
            ",task_id,prompt,entry_point\n0,Set/0,Q,f",
            "Q",
        ),
        (
            Judge::Nobody,
            "question,answer,status,cost_usd,tokens,error\nQ,It is so.,answered,0,9,",
            "Q",
        ),
        (
            Judge::Nobody,
            "question,status,answer,rtk_status,cost_usd,tokens,error,mood,note\nQ,open,\"{\"\"mood\"\": 1}\",answered,0,9,,1,mine",
            "status: open\n\nnote: mine\n\nQ",
        ),
        (
            Judge::Nobody,
            "question,status,tokens\nQ,open,3",
            "status: open\n\ntokens: 3\n\nQ",
        ),
    ] {
        assert_eq!(last_problem(judge, source), expected);
    }
    assert!(last_problem(Judge::Nobody, "text,body\n,Late").contains("empty in every row"));
    for (judge, source, column) in [
        (Judge::Answers, &*late, "note"),
        (Judge::Answers, nested, "tests"),
        (
            Judge::Answers,
            "question,a,b,answer\nAdd a and b,390,1,391",
            "a`, `b",
        ),
        (Judge::Check, "question,grid\nSolve it,1.3/..2", "grid"),
        (Judge::Answers, "question,review\nQ,อร่อย", "review"),
        (
            Judge::Check,
            "question,review\nQ,Bad\nQ,Never again.",
            "review",
        ),
        (
            Judge::Nobody,
            "question,reference\nQ,Ann beat Bob today",
            "reference",
        ),
    ] {
        let refusal = last_problem(judge, source);
        assert!(
            refusal.contains(&format!("what is in `{column}` may be")),
            "{refusal}"
        );
    }
}

#[test]
fn a_column_that_is_left_out_is_named() {
    for (judge, named) in [
        (Judge::Answers, "is not shown `topic`;"),
        (
            Judge::Nobody,
            "is also shown `topic`, and is not shown `label`;",
        ),
    ] {
        let mut layout = Layout::default().judged_by(judge);
        let (table, _file) = open(b"id,question,topic,label\n1,Q,bad,0", &layout).unwrap();
        let remark = layout.fit(&table, 1, &mut Vec::new()).unwrap().unwrap();
        assert!(remark.contains(named), "{remark}");
    }
}

#[test]
fn every_cell_comes_back_as_it_was() {
    let source = "text,n,n,n_2\r\n\"a\r\nb\",\"c\rd\",e,f\r\nnext\r\n";
    let (table, _file) = open(source.as_bytes(), &Layout::default()).unwrap();
    let rows = Vec::from_iter(table.rows().unwrap().map(Result::unwrap));
    assert_eq!(
        rows[0].json(),
        r#"{"text":"a\r\nb","n":"c\rd","n_3":"e","n_2":"f"}"#
    );
    assert_eq!(rows[1].number, 5);
    assert_eq!(read("text\r\n\"a\r\nb\"\r\n").unwrap()[0].0, "a\nb");
}

#[test]
fn a_file_that_is_named_as_json_is_not_read_as_csv() {
    let mut file = tempfile::Builder::new()
        .suffix(".jsonl")
        .tempfile()
        .unwrap();
    file.write_all(b"\r# text, more\r{\"text\": 1}").unwrap();
    let table = Table::open(file.path(), &Layout::default()).unwrap();
    let error = table.rows().unwrap().next().unwrap().unwrap_err();
    assert!(error.message.contains("row 2 is not a JSON"), "{error}");
}

#[test]
fn a_fault_is_named() {
    for (source, cause) in [
        ("problem,expected\na,1\nb,1,000\n", "row 3 has 3 cells"),
        ("problem,expected\na,\"1\nb,2\n", "row 2 opens a quote"),
        (
            "problem,expected\n\n\"a,1\nb,2\n\"c\",3\n",
            "row 3 has a stray quote",
        ),
        (
            "Problem,Question,Answer\n1,a,b\n",
            "both `problem` and `question`",
        ),
        (
            "problem,answer,Answer\na,1,2\n",
            "the column `Answer` twice",
        ),
        ("a,b\n1,2\n", "it has `a`"),
        ("problem\n", "no rows"),
        (
            "{\"problem\": \"a\"}\n{oops\n",
            "row 2 is not a JSON object",
        ),
        ("[{\"problem\": \"a\"},", "never closed"),
        (
            r#"{"train": [{"input": "a"}], "test": [{"input": "b"}]}"#,
            "more rows under `test`",
        ),
        ("PK\x03\x04", "cannot be read as an .xlsx"),
        (
            "id,kind\n1,bug\n2,question\n3,bug",
            "row 3 (2, question) could be the header",
        ),
    ] {
        let message = read(source).unwrap_err().message;
        assert!(message.contains(cause), "{source}: {message}");
    }
}

#[test]
fn a_character_or_a_line_ending_may_lie_across_two_chunks() {
    for padding in 0..8 {
        let source = format!(
            "input,{}\r\n{}",
            "x".repeat(padding + 1),
            "思\r\n".repeat(30_000)
        );
        let (table, _file) = open(source.as_bytes(), &Layout::default()).unwrap();
        let rows = table.rows().unwrap().map(Result::unwrap);
        assert!(
            rows.zip(2..)
                .all(|(row, line)| row.number == line && row.cells[0].1.text() == "思")
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn what_is_written_is_read_back_and_is_no_formula(
        texts in prop::collection::vec("[a-cé思=+@,;\"'\t\n {}0-9-]{0,8}x", 1..6),
        style in prop::sample::select(vec![None, Some(b','), Some(b';'), Some(b'\t')]),
    ) {
        let delimited = style.map(|delimiter| Style::Delimited { delimiter, marks_encoding: delimiter == b';' });
        let mut writer = Writer::new(delimited.unwrap_or(Style::JsonLines), vec!["input".into(), "other".into()], Extent::default()).unwrap();
        let mut file = writer.opening().unwrap();
        for text in &texts {
            file += &writer.line(&Row { number: 0, cells: vec![("input".into(), Cell::of(text))] }).unwrap();
        }
        let (table, _file) = open(file.as_bytes(), &Layout::default()).unwrap();
        let rows: Vec<Row> = table.rows().unwrap().map(Result::unwrap).collect();
        prop_assert_eq!(rows.len(), texts.len());
        for (row, text) in rows.iter().zip(&texts) {
            let is_risky = style.is_some() && text.trim_start().starts_with(['=', '+', '-', '@']);
            prop_assert_eq!(row.cells[0].1.text(), format!("{}{text}", if is_risky { "'" } else { "" }));
        }
    }

    #[test]
    fn any_text_is_read_or_refused(source in r#"(input|choices|answer|\{\{|\}\}|[\[\]{}",;:'\\ 01A思.]|\n|\r|"input":){0,30}"#) {
        let layouts = [Layout::default(), Layout::new(source.parse().ok(), None)];
        for layout in layouts {
            if let Err(error) = read_with(layout, source.as_bytes()) {
                prop_assert_eq!(error.kind, crate::ErrorKind::Usage);
            }
        }
    }
}
