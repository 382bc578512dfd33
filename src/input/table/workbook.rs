//! A sheet of an `.xlsx` file, with the cells that it would have as CSV. Unlike other tables, it is held whole.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use csv::StringRecord;

use super::header::{self, Header};
use super::number_format::{FIRST_WITH_EXPONENT, as_shown, date_or_time, number};
use super::{Layout, MAX_COLUMNS, Rows};
use crate::pattern::{Pattern, pattern};
use crate::{Error, Result, files, text};

/// For the file, for what it unpacks to, and for a sheet's cells, which may all repeat one long text.
const MAX_BYTES: usize = 256 << 20;
/// A style takes far more memory than its XML.
const MAX_STYLE_BYTES: usize = 16 << 20;
/// Among more, the user has to choose.
const MAX_SHEETS: usize = 30;
/// About what a row and a cell take in memory, beside their text.
const ROW_BYTES: usize = 128;
const CELL_BYTES: usize = 8;
/// From here on, a spreadsheet's numbers have gaps between them.
const FIRST_INEXACT: f64 = (1_u64 << 53) as f64;

/// A workbook's own word that the values of its formulas are yet to be worked out.
static UNCALCULATED: Pattern = pattern!(r#"\sfullCalcOnLoad\s*=\s*["'](?:1|true)["']"#);

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
/// A row and a column, from 0.
type Position = (u32, u32);

pub(super) struct Sheet {
    header: Header,
    /// Each with its row's number. Empty rows are left out.
    records: Arc<Vec<(usize, StringRecord)>>,
    pub(super) warnings: Vec<String>,
}

impl Sheet {
    pub(super) fn read(file: impl Read, layout: &Layout) -> Result<Self> {
        let packed = files::read_bytes(file, "it", MAX_BYTES)?;
        ensure_no_bomb(&packed)?;
        let mut workbook = Xlsx::new(Cursor::new(&packed[..])).map_err(broken)?;
        let mut warnings = Vec::new();
        let name = chosen_sheet(&mut workbook, layout, &mut warnings)?;
        ensure_formulas_have_values(&mut workbook, &name, is_uncalculated(&packed)?)?;
        let mut cells = Cells::of(&mut workbook, &name, usize::MAX)?;
        let header = Header::among(cells.records.iter().cloned(), layout);
        header.ensure_no_row()?;
        let merged = workbook.merge_cells_by_sheet_name(&name).map_err(broken)?;
        cells.fill_down(&merged, header.number)?;
        let is_needed = |((row, column), _): &&(Position, String)| {
            *row as usize >= header.number && layout.needs(header.name(*column as usize))
        };
        if let Some((position, error)) = cells.errors.iter().find(is_needed) {
            return Err(Error::usage(
                format!(
                    "cell {} holds the error {}",
                    address(*position),
                    text::one_line(error, 40)
                ),
                "correct its formula, or remove the row",
            ));
        }
        warnings.extend(header.warning().into_iter().chain(cells.rounded));
        Ok(Self {
            header,
            records: Arc::new(cells.records),
            warnings,
        })
    }

    pub(super) fn rows(&self) -> Rows {
        let (header, records) = (self.header.clone(), self.records.clone());
        let first = records.partition_point(|(number, _)| *number <= header.number);
        Box::new((first..records.len()).filter_map(move |index| {
            let (number, record) = &records[index];
            header.row(record, *number).transpose()
        }))
    }
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::usage(
        format!(
            "it is a zip file, but cannot be read as an .xlsx workbook: {}",
            text::one_line(&cause.to_string(), 200)
        ),
        "save it as .xlsx, CSV or JSONL",
    )
}

/// It unpacks everything once, since the sizes that a zip file states may be false.
fn ensure_no_bomb(packed: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(packed)).map_err(broken)?;
    let mut all = 0;
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).and_then(Result::ok);
        let is_styles = name.is_some_and(|name| name.to_lowercase().ends_with("styles.xml"));
        let part = archive.by_index(index).map_err(broken)?;
        let room = (MAX_BYTES - all + 1) as u64;
        let bytes = io::copy(&mut part.take(room), &mut io::sink()).map_err(broken)? as usize;
        all += bytes;
        ensure_within("unpacked, it", all, MAX_BYTES)?;
        if is_styles {
            ensure_within("its list of styles", bytes, MAX_STYLE_BYTES)?;
        }
    }
    Ok(())
}

fn ensure_within(what: &str, bytes: usize, limit: usize) -> Result<()> {
    text::check_size_within(what, bytes, limit).map_err(|error| Error {
        hint: "save the sheet as CSV, which may be of any size".into(),
        ..error
    })
}

/// The one that the user has named, or else the only visible one that can be meant.
fn chosen_sheet(
    workbook: &mut Workbook<'_>,
    layout: &Layout,
    warnings: &mut Vec<String>,
) -> Result<String> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let listed = |names: &[String]| super::layout::listed(names, 12);
    let several = |names: &[String]| {
        Error::usage(
            format!("it has several sheets: {}", listed(names)),
            "say which to read with --sheet NAME",
        )
    };
    let all = Vec::from_iter(sheets.iter().map(|sheet| sheet.name.clone()));
    if let Some(wanted) = layout.sheet() {
        let found = all
            .iter()
            .find(|name| name.to_lowercase() == wanted.to_lowercase());
        return found.cloned().ok_or_else(|| {
            Error::usage(
                format!("it has no sheet `{wanted}`"),
                format!("its sheets are {}", listed(&all)),
            )
        });
    }
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);
    if sheets.len() > MAX_SHEETS {
        return Err(several(&all));
    }
    let (mut filled, mut fitting) = (Vec::new(), Vec::new());
    for sheet in sheets {
        // One that cannot be read may be the one that is meant.
        let start = Cells::of(workbook, &sheet.name, header::MOST_RECORDS_ABOVE + 1).ok();
        if start.as_ref().is_none_or(|start| !start.records.is_empty()) {
            filled.push(sheet.name.clone());
        }
        if start.is_none_or(|start| Header::among(start.records.into_iter(), layout).is_wanted()) {
            fitting.push(sheet.name);
        }
    }
    match (filled.as_slice(), fitting.as_slice()) {
        ([only], _) => Ok(only.clone()),
        (_, [only]) => {
            let name = listed(&fitting);
            warnings.push(format!(
                "only the sheet {name} has the columns to ask about, so no other is read"
            ));
            Ok(only.clone())
        }
        ([], _) => Err(Error::usage(
            "none of its visible sheets holds anything",
            format!(
                "its sheets are {}; --sheet reads a hidden one",
                listed(&all)
            ),
        )),
        _ => Err(several(&filled)),
    }
}

fn is_uncalculated(packed: &[u8]) -> Result<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(packed)).map_err(broken)?;
    let Ok(part) = archive.by_name("xl/workbook.xml") else {
        return Ok(false);
    };
    let xml = files::read_bytes(part, "it", MAX_BYTES)?;
    Ok(UNCALCULATED.is_match(&String::from_utf8_lossy(&xml)))
}

/// A program that writes a workbook may leave it to a spreadsheet to work its formulas out, and save nothing or a 0 for each.
fn ensure_formulas_have_values(
    workbook: &mut Workbook<'_>,
    name: &str,
    is_uncalculated: bool,
) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(broken)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(broken)? {
        let is_missing = match &cell.value {
            DataRef::Empty => true,
            DataRef::Float(value) => is_uncalculated && *value == 0.0,
            DataRef::DateTime(time) => is_uncalculated && time.as_f64() == 0.0,
            _ => false,
        };
        if cell.formula.is_some() && is_missing {
            return Err(Error::usage(
                format!(
                    "cell {} has a formula whose value was never saved",
                    address(cell.pos)
                ),
                "open the workbook in a spreadsheet, recalculate all of it, and save it",
            ));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Cells {
    records: Vec<(usize, StringRecord)>,
    errors: Vec<(Position, String)>,
    /// A warning about the first number that may have lost digits when it was typed in.
    rounded: Option<String>,
    bytes: usize,
}

impl Cells {
    /// It stops at the first cell after `most_rows` that hold anything.
    fn of(workbook: &mut Workbook<'_>, name: &str, most_rows: usize) -> Result<Self> {
        let mut reader = workbook.worksheet_cells_reader(name).map_err(broken)?;
        let mut cells = Self::default();
        while cells.records.len() <= most_rows
            && let Some((cell, style)) = reader.next_cell_with_style_id().map_err(broken)?
        {
            let format = reader
                .styles()
                .get(style)
                .and_then(|style| style.number_format.as_ref());
            let format = format.map_or("", |format| &format.format_code);
            let text = cells.text(cell.get_value(), format, cell.get_position())?;
            if !text.is_empty() {
                cells.add(cell.get_position(), &text)?;
            }
        }
        Ok(cells)
    }

    fn text(&mut self, value: &DataRef<'_>, format: &str, position: Position) -> Result<String> {
        Ok(match value {
            DataRef::Empty => String::new(),
            DataRef::SharedString(text) => (*text).into(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                text.clone()
            }
            DataRef::Bool(is_true) => is_true.to_string().to_uppercase(),
            DataRef::Int(whole) => whole.to_string(),
            DataRef::Float(value) => {
                self.mind_digits(*value, position)?;
                number(*value, format)
            }
            DataRef::DateTime(time) => date_or_time(time),
            DataRef::Error(error) => {
                self.errors.push((position, error.to_string()));
                self.bytes += ROW_BYTES;
                error.to_string()
            }
        })
    }

    /// Gives the value of each `merged` cell below the header to all of its rows, in its first column.
    fn fill_down(&mut self, merged: &[Dimensions], header_number: usize) -> Result<()> {
        let place = |row: u32| {
            self.records
                .partition_point(|(number, _)| *number <= row as usize)
        };
        let mut copies = Vec::new();
        for area in merged
            .iter()
            .filter(|area| area.start.0 as usize >= header_number)
        {
            let (top, below) = (place(area.start.0), place(area.start.0.saturating_add(1)));
            let column = area.start.1 as usize;
            let first = self.records[top..below].first();
            let Some(text) = first.and_then(|(_, record)| record.get(column)) else {
                continue;
            };
            for index in below..place(area.end.0.saturating_add(1)) {
                let added = column.saturating_sub(self.records[index].1.len());
                self.bytes += size_of::<(usize, usize, String)>() + added * CELL_BYTES + text.len();
                ensure_within("the text of its sheet", self.bytes, MAX_BYTES)?;
                copies.push((index, column, text.to_owned()));
            }
        }
        copies.sort_unstable();
        for row in copies.chunk_by(|one, next| one.0 == next.0) {
            let record = &mut self.records[row[0].0].1;
            let mut texts = Vec::from_iter(record.iter());
            for (_, column, text) in row {
                texts.resize(texts.len().max(column + 1), "");
                texts[*column] = text;
            }
            *record = StringRecord::from(texts);
        }
        Ok(())
    }

    /// An id that is kept as a number must not come back as another.
    fn mind_digits(&mut self, value: f64, position: Position) -> Result<()> {
        if !(FIRST_INEXACT..FIRST_WITH_EXPONENT).contains(&value.abs()) {
            return Ok(());
        }
        let (cell, advice) = (address(position), "keep such numbers as text");
        if as_shown(value) != value {
            return Err(Error::usage(
                format!("cell {cell} holds a number with more digits than a spreadsheet keeps"),
                advice,
            ));
        }
        self.rounded.get_or_insert(format!(
            "cell {cell} holds {value}, which a spreadsheet may have rounded; {advice}"
        ));
        Ok(())
    }

    fn add(&mut self, position: Position, text: &str) -> Result<()> {
        let (number, column) = (position.0 as usize + 1, position.1 as usize);
        if self.records.last().is_none_or(|(last, _)| *last < number) {
            self.records.push((number, StringRecord::new()));
            self.bytes += ROW_BYTES;
        }
        let is_next = |(last, record): &&mut (usize, StringRecord)| {
            *last == number && (record.len()..MAX_COLUMNS).contains(&column)
        };
        let Some((_, record)) = self.records.last_mut().filter(is_next) else {
            return Err(broken(format!(
                "cell {} is out of place",
                address(position)
            )));
        };
        self.bytes += (column + 1 - record.len()) * CELL_BYTES + text.len();
        record.extend(std::iter::repeat_n("", column - record.len()));
        record.push_field(text);
        ensure_within("the text of its sheet", self.bytes, MAX_BYTES)
    }
}

/// As in `AB12`.
fn address((row, column): Position) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters = Vec::from_iter(places.map(|place| char::from(b'A' + (place % 26) as u8)));
    format!(
        "{}{}",
        String::from_iter(letters.iter().rev()),
        u64::from(row) + 1
    )
}

#[cfg(test)]
mod tests {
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
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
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
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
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
}
