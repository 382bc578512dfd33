//! A sheet of an `.xlsx` file, with the cells that it would have as CSV. Unlike other tables, it is held whole.

mod cells;
#[cfg(test)]
mod tests;
pub(super) mod writer;

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use csv::StringRecord;

use self::cells::{Cells, Position, address};
use super::header::{self, Header};
use super::{Layout, Rows};
use crate::pattern::{Pattern, pattern};
use crate::{Error, Result, files, text};

/// For the file, for what it unpacks to, and for a sheet's cells, which may all repeat one long text.
const MAX_BYTES: usize = 256 << 20;
/// A style takes far more memory than its XML.
const MAX_STYLE_BYTES: usize = 16 << 20;
/// Among more, the user has to choose.
const MAX_SHEETS: usize = 30;
/// A workbook's own word that the values of its formulas are yet to be worked out.
static UNCALCULATED: Pattern = pattern!(r#"\sfullCalcOnLoad\s*=\s*["'](?:1|true)["']"#);

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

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
