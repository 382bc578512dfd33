//! How a recording holds a text: scrubbed, and line by line, so that a diff shows the line that changed.

use std::io::{self, Write};

use serde::Deserialize;
use serde_json::Value;
use serde_json::ser::{CharEscape, Formatter, PrettyFormatter};

use crate::secrets;

/// A text of several lines is written as a list under this key.
const LINES: &str = "$lines";

/// Writes pretty JSON with its texts in that form, and holds one text at a time. Keys go out as they come.
#[derive(Default)]
pub(super) struct LineFormatter {
    pretty: PrettyFormatter<'static>,
    text: String,
    is_in_key: bool,
}

macro_rules! as_pretty {
    ($($method:ident($($argument:ident)?)),*) => {$(
        fn $method<W: ?Sized + Write>(&mut self, out: &mut W $(, $argument: bool)?) -> io::Result<()> {
            self.pretty.$method(out $(, $argument)?)
        }
    )*};
}

impl Formatter for LineFormatter {
    as_pretty!(
        begin_array(),
        end_array(),
        begin_array_value(first),
        end_array_value()
    );
    as_pretty!(begin_object(), end_object(), end_object_value());

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.is_in_key = true;
        self.pretty.begin_object_key(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.is_in_key = false;
        self.pretty.begin_object_value(out)
    }

    fn begin_string<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        match self.is_in_key {
            true => self.pretty.begin_string(out),
            false => Ok(()),
        }
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if self.is_in_key {
            return self.pretty.write_string_fragment(out, fragment);
        }
        self.text += fragment;
        Ok(())
    }

    fn write_char_escape<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        if self.is_in_key {
            return self.pretty.write_char_escape(out, escape);
        }
        self.text.push(match escape {
            CharEscape::Quote => '"',
            CharEscape::ReverseSolidus => '\\',
            CharEscape::Solidus => '/',
            CharEscape::Backspace => '\x08',
            CharEscape::FormFeed => '\x0c',
            CharEscape::LineFeed => '\n',
            CharEscape::CarriageReturn => '\r',
            CharEscape::Tab => '\t',
            CharEscape::AsciiControl(byte) => byte.into(),
        });
        Ok(())
    }

    fn end_string<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        if self.is_in_key {
            return self.pretty.end_string(out);
        }
        // The journal has the files that a patch was made from, as they are.
        secrets::hide_in(&mut self.text);
        if self.text.contains('\n') {
            self.write_lines(out)?;
        } else {
            serde_json::to_writer(out, &self.text)?;
        }
        self.text.clear();
        Ok(())
    }
}

impl LineFormatter {
    fn write_lines<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        let pretty = &mut self.pretty;
        pretty.begin_object(out)?;
        pretty.begin_object_key(out, true)?;
        serde_json::to_writer(&mut *out, LINES)?;
        pretty.begin_object_value(out)?;
        pretty.begin_array(out)?;
        for (index, line) in self.text.split('\n').enumerate() {
            pretty.begin_array_value(out, index == 0)?;
            serde_json::to_writer(&mut *out, line)?;
            pretty.end_array_value(out)?;
        }
        pretty.end_array(out)?;
        pretty.end_object_value(out)?;
        pretty.end_object(out)
    }
}

pub(super) fn join_lines(json: Value) -> Value {
    match json
        .get(LINES)
        .and_then(|lines| Vec::<&str>::deserialize(lines).ok())
    {
        Some(lines) => lines.join("\n").into(),
        None => map_children(json, join_lines),
    }
}

fn map_children(json: Value, change: fn(Value) -> Value) -> Value {
    match json {
        Value::Array(items) => items.into_iter().map(change).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| (name, change(value)))
            .collect(),
        leaf => leaf,
    }
}
