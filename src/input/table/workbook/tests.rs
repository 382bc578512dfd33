use std::io::Write;

use super::*;

/// Each sheet is its attributes and its rows, with any merged cells after a `|`. Styles 1 to 5 are a date, a time, a duration, a percentage and a code.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, to: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{TYPES}/{kind}" Target="{to}"/>"#)
    };
    let (mut listed, mut links) = (String::new(), String::new());
    let mut parts = Vec::new();
    for (id, (attributes, rows)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet {attributes} r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
        let (rows, merged) = rows.split_once('|').unwrap_or((rows, ""));
        let sheet = format!(
            "<worksheet><sheetData>{rows}</sheetData><mergeCells>{merged}</mergeCells></worksheet>"
        );
        parts.push((format!("xl/worksheets/{id}.xml"), sheet));
    }
    let styles = [0, 14, 21, 46, 10, 164]
        .map(|id| format!(r#"<xf numFmtId="{id}"/>"#))
        .concat();
    let own_format =
        r#"<numFmts><numFmt numFmtId="164" formatCode="&quot;A&quot;00000"/></numFmts>"#;
    let top = link(0, "officeDocument", "xl/workbook.xml");
    parts.extend(
        [
            (
                "_rels/.rels",
                format!("<Relationships>{top}</Relationships>"),
            ),
            (
                "xl/_rels/workbook.xml.rels",
                format!("<Relationships>{links}</Relationships>"),
            ),
            (
                "xl/workbook.xml",
                format!(r#"<workbook xmlns:r="{TYPES}"><sheets>{listed}</sheets><calcPr fullCalcOnLoad="1"/></workbook>"#),
            ),
            (
                "xl/styles.xml",
                format!("<styleSheet>{own_format}<cellXfs>{styles}</cellXfs></styleSheet>"),
            ),
            (
                "xl/sharedStrings.xml",
                format!("<sst><si><t>{}</t></si></sst>", "x".repeat(1 << 20)),
            ),
        ]
        .map(|(name, xml)| (name.to_owned(), xml)),
    );
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, xml) in parts {
        zip.start_file(name, stored).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn words(text: &str) -> String {
    format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)
}

/// Under a title, an empty row and the header `question`, `other`.
fn rows(question: &str, other: &str) -> String {
    let (title, header) = (words("Tasks"), words("question") + &words("other"));
    format!(
        r#"<row>{title}</row><row r="3">{header}</row><row r="4"><c/></row><row r="7">{question}{other}</row>"#
    )
}

fn read(sheets: &[(&str, &str)], wanted: Option<&str>) -> Result<Vec<String>> {
    let layout = Layout::default().in_sheet(wanted.map(String::from));
    let sheet = Sheet::read(&workbook(sheets)[..], &layout)?;
    sheet
        .rows()
        .map(|row| Ok(format!("{} {}", row.clone()?.number, row?.json())))
        .collect()
}

#[test]
fn a_cell_is_what_a_person_sees_in_it() {
    for (cell, text) in [
        ("<c><v>1.0</v></c>", "1"),
        ("<c><v>6.02E+23</v></c>", "6.02E23"),
        ("<c><v>0.30000000000000004</v></c>", "0.3"),
        ("<c><v>4111111111111111</v></c>", "4111111111111111"),
        ("<c><v>1.23456789012346E+17</v></c>", "123456789012346000"),
        (r#"<c t="b"><v>1</v></c>"#, "TRUE"),
        (r#"<c t="e"><v>#N/A</v></c>"#, "#N/A"),
        ("<c><f>6*7</f><v>42</v></c>", "42"),
        (r#"<c t="str"><f>T(1)</f><v></v></c>"#, ""),
        (r#"<c s="1"><v>45351</v></c>"#, "2024-02-29"),
        (r#"<c s="1"><v>45351.75</v></c>"#, "2024-02-29 18:00:00"),
        (r#"<c s="2"><v>0.395833333333333</v></c>"#, "09:30:00"),
        (r#"<c s="3"><v>1.5</v></c>"#, "36:00:00"),
        (r#"<c s="4"><v>0.07</v></c>"#, "7%"),
        (r#"<c s="5"><v>2134</v></c>"#, "A02134"),
        (r#"<c s="1"><v>20240229</v></c>"#, "20240229"),
        ("<c><v>0</v></c>", "0"),
    ] {
        let read = read(&[(r#"name="A""#, &rows(&words("思"), cell))], None);
        assert_eq!(
            read.unwrap(),
            [format!(r#"7 {{"question":"思","other":"{text}"}}"#)]
        );
    }
}

#[test]
fn a_cell_that_cannot_be_known_is_named() {
    let many_copies = r#"<c t="s"><v>0</v></c>"#.repeat(300);
    for (question, other, cause) in [
        (
            r#"<c t="e"><v>#REF!</v></c>"#,
            "",
            "cell A7 holds the error #REF!",
        ),
        ("<c/>", "<c><f>6*7</f><v/></c>", "cell B7 has a formula"),
        ("<c/>", "<c><f>6*7</f><v>0</v></c>", "cell B7 has a formula"),
        (
            "<c/>",
            r#"<c r="AB7"><v>1234567890123456789</v></c>"#,
            "cell AB7 holds a number with more digits",
        ),
        (
            r#"<c r="B7"><v>1</v></c>"#,
            r#"<c r="A7"><v>1</v></c>"#,
            "cell A7 is out of place",
        ),
        ("", &many_copies, "over the limit of 256 MiB"),
    ] {
        let error = read(&[(r#"name="A""#, &rows(question, other))], None).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn a_merged_cell_counts_in_each_of_its_rows() {
    let later = [8, 9]
        .map(|row| format!(r#"<row r="{row}">{}</row>"#, words("b")))
        .concat();
    let merged = ["A1:B1", "A3:A4", "B7:B8"]
        .map(|area| format!(r#"<mergeCell ref="{area}"/>"#))
        .concat();
    let sheet = format!("{}{later}|{merged}", rows(&words("a"), &words("x")));
    assert_eq!(
        read(&[(r#"name="A""#, &sheet)], None).unwrap(),
        [
            r#"7 {"question":"a","other":"x"}"#,
            r#"8 {"question":"b","other":"x"}"#,
            r#"9 {"question":"b","other":""}"#
        ]
    );
}

#[test]
fn a_part_that_unpacks_to_too_much_is_refused() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip.start_file("xl/styles.xml", stored).unwrap();
    zip.write_all(&vec![b' '; MAX_STYLE_BYTES + 1]).unwrap();
    let error = ensure_no_bomb(zip.finish().unwrap().get_ref()).unwrap_err();
    assert_eq!(
        error.message,
        "its list of styles is over the limit of 16 MiB"
    );
}

#[test]
fn of_several_sheets_none_is_guessed() {
    let [one, two] = ["one", "two"].map(|text| rows(&words(text), ""));
    let (empty, first) = (
        (r#"name="Empty""#, "<row><c/></row>"),
        (r#"name="First""#, &*one),
    );
    let hidden = [empty, (r#"name="Lists" state="hidden""#, &two), first];
    assert!(read(&hidden, None).unwrap()[0].contains("one"));
    let notes = format!("<row>{}</row>", words("Made on Monday"));
    assert!(read(&[(r#"name="Notes""#, &notes), first], None).unwrap()[0].contains("one"));
    assert!(read(&hidden, Some("lists")).unwrap()[0].contains("two"));
    assert!(
        read(&hidden, Some("List"))
            .unwrap_err()
            .hint
            .contains("`Lists`")
    );
    let error = read(&[first, empty, (r#"name="Second""#, &two)], None).unwrap_err();
    assert_eq!(error.message, "it has several sheets: `First`, `Second`");
}
