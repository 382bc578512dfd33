//! A picture without what a camera or an editor has noted in it, such as where it was taken. Its pixels stay as they are.

use std::io::Cursor;

use exif::{In, Tag};
use img_parts::jpeg::markers::{APP0, APP1, APP2, APP14, APP15, COM, EOI, P};
use img_parts::jpeg::{Jpeg, JpegSegment};
use img_parts::{Bytes, DynImage, ImageEXIF};

/// None if the file is damaged. A GIF has no place for a camera's notes.
pub(super) fn without_notes(file: &[u8]) -> Option<Bytes> {
    let file = Bytes::copy_from_slice(file);
    let Some(mut picture) = DynImage::from_bytes(file.clone()).ok()? else {
        return Some(file);
    };
    let orientation = picture.exif().and_then(orientation_alone);
    match &mut picture {
        DynImage::Jpeg(jpeg) => *jpeg = first_image_alone(jpeg.clone())?,
        DynImage::Png(png) => (png.chunks_mut())
            .retain(|chunk| !matches!(&chunk.kind(), b"tEXt" | b"zTXt" | b"iTXt" | b"caBX")),
        DynImage::WebP(webp) => webp.remove_chunks_by_id(*b"XMP "),
    }
    picture.set_exif(orientation);
    Some(picture.encoder().bytes())
}

/// Phones append further pictures and films, each with notes of its own.
fn first_image_alone(mut jpeg: Jpeg) -> Option<Jpeg> {
    let is_for_decoding = |segment: &JpegSegment| match segment.marker() {
        APP0 | APP14 => true,
        APP2 => segment.contents().starts_with(b"ICC_PROFILE"),
        APP1..=APP15 | COM => false,
        _ => true,
    };
    jpeg.segments_mut().retain(is_for_decoding);
    let scans = jpeg.segments().last()?.len_with_entropy();
    let file = jpeg.encoder().bytes();
    let start = file.len().checked_sub(scans)?;
    let end = start + memchr::memmem::find(&file[start..], &[P, EOI])? + 2;
    Jpeg::from_bytes(file.slice(..end)).ok()
}

fn orientation_alone(notes: Bytes) -> Option<Bytes> {
    let notes = exif::Reader::new()
        .continue_on_error(true)
        .read_raw(notes.into());
    let notes = notes
        .or_else(|error| error.distill_partial_result(drop))
        .ok()?;
    let (mut writer, mut written) = (exif::experimental::Writer::new(), Cursor::new(Vec::new()));
    writer.push_field(notes.get_field(Tag::Orientation, In::PRIMARY)?);
    writer.write(&mut written, false).ok()?;
    Some(written.into_inner().into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Turned on its side, and with a description.
    const NOTES: &[u8] = b"MM\0*\0\0\0\x08\0\x02\x01\x0e\0\x02\0\0\0\x04HQ!\0\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    const SCAN: &[u8] = b"\xff\xda\0\x03\0pixels\xff\xd9";

    fn photo() -> Vec<u8> {
        let segment = |contents: &[u8]| {
            let segment = JpegSegment::new_with_contents(APP1, contents.to_vec().into());
            segment.encoder().bytes().to_vec()
        };
        let exif = segment(&[b"Exif\0\0", NOTES].concat());
        [
            b"\xff\xd8",
            &*exif,
            &segment(b"<xmp>HQ!"),
            SCAN,
            b"a film of HQ!",
        ]
        .concat()
    }

    #[test]
    fn a_photo_keeps_its_pixels_and_orientation_and_nothing_else() {
        let sent = without_notes(&photo()).unwrap();
        assert!(sent.ends_with(SCAN) && memchr::memmem::find(&sent, b"HQ!").is_none());
        let notes = exif::Reader::new().read_from_container(&mut Cursor::new(sent));
        let values = Vec::from_iter(notes.unwrap().fields().map(|field| field.value.get_uint(0)));
        assert_eq!(values, [Some(6)]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn a_damaged_photo_never_grows(at in 0..photo().len(), byte: u8) {
            let mut file = photo();
            file[at] = byte;
            prop_assert!(without_notes(&file).is_none_or(|sent| sent.len() <= file.len()));
        }
    }
}
