//! A file as UTF-8 text, a piece at a time.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, UTF_8};
use flate2::bufread::MultiGzDecoder;

/// The rest of a longer line is skipped.
const LONGEST_LINE: u64 = 1 << 16;

/// Unpacks gzip, and decodes by the byte order mark.
pub(crate) fn open<'a>(bytes: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let mut bytes = BufReader::new(bytes);
    let source: Box<dyn BufRead> = match bytes.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(BufReader::new(MultiGzDecoder::new(bytes))),
        _ => Box::new(bytes),
    };
    Ok(BufReader::new(Decoded { source, decoder: UTF_8.new_decoder() }))
}

/// Needs room for a whole character at each read, which the `BufReader` around it gives.
struct Decoded<R> {
    source: R,
    decoder: Decoder,
}

impl<R: BufRead> Read for Decoded<R> {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        loop {
            let bytes = self.source.fill_buf()?;
            let is_over = bytes.is_empty();
            let (_, read, written, _) = self.decoder.decode_to_utf8(bytes, text, false);
            self.source.consume(read);
            if written > 0 || is_over {
                return Ok(written);
            }
        }
    }
}

/// Visits each line, without the white space at its end.
pub(crate) fn for_each_line(text: impl Read, mut visit: impl FnMut(&str)) -> io::Result<()> {
    let (mut text, mut line) = (BufReader::new(text), Vec::new());
    while text.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            text.skip_until(b'\n')?;
        }
        // Only a line that was cut can end inside a character.
        visit(str::from_utf8(line.trim_ascii_end()).unwrap_or_default());
        line.clear();
    }
    Ok(())
}

/// Takes out a terminal's escape sequences.
pub(crate) fn without_colours(text: &str) -> Cow<'_, str> {
    let Some((plain, rest)) = text.split_once('\x1b') else { return text.into() };
    let after_code = |part| str::split_once(part, |c: char| c.is_ascii_alphabetic()).map_or("", |(_, rest)| rest);
    std::iter::once(plain).chain(rest.split('\x1b').map(after_code)).collect::<String>().into()
}
