//! Cutting a body into frames: one a line, or the whole body when it is one JSON document.

use memchr::{memchr, memchr2};
use mosaic_contract::json::nests_deeper_than;
use serde::de::IgnoredAny;

use crate::Framing;

pub(crate) const DEEPEST_NESTING: usize = 128;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A frame has outgrown the limit.
pub(crate) struct TooLong;

pub(crate) struct Frames {
    /// The start of a frame whose end has not arrived, or the frame that was last lent out.
    held: Vec<u8>,
    is_lent: bool,
    framing: Framing,
    layout: Layout,
    limit: usize,
}

#[derive(PartialEq)]
enum Layout {
    Undecided,
    Lines,
    Whole,
}

impl Frames {
    pub(crate) fn new(framing: Framing, limit: usize) -> Self {
        Self { held: Vec::new(), is_lent: false, framing, layout: Layout::Undecided, limit }
    }

    /// Takes the next frame off `input`. It is copied only if it began in an earlier input.
    pub(crate) fn next<'a, 'i: 'a>(&'a mut self, input: &mut &'i [u8]) -> Result<Option<&'a [u8]>, TooLong> {
        self.take_back();
        let end = match self.framing {
            _ if self.layout == Layout::Whole => None,
            Framing::Lines => memchr(b'\n', input),
            Framing::Events => memchr2(b'\n', b'\r', input),
        };
        let (piece, rest) = input.split_at(end.map_or(input.len(), |end| end + 1));
        *input = rest;
        if self.held.len() + piece.len() > self.limit {
            return Err(TooLong);
        }
        if end.is_some() && self.held.is_empty() && self.layout == Layout::Lines {
            return Ok(Some(piece));
        }
        self.held.extend_from_slice(piece);
        if end.is_none() {
            return Ok(None);
        }
        if self.layout == Layout::Undecided {
            self.layout = match trim(&self.held) {
                [] => Layout::Undecided,
                b"{" | b"[" => Layout::Whole,
                line if self.framing == Framing::Events && starts_json(line) => Layout::Whole,
                _ => Layout::Lines,
            };
            if self.layout == Layout::Whole {
                return self.next(input);
            }
        }
        self.is_lent = true;
        Ok(Some(&self.held))
    }

    /// What follows the last whole frame.
    pub(crate) fn rest(&mut self) -> &[u8] {
        self.take_back();
        self.is_lent = true;
        &self.held
    }

    fn take_back(&mut self) {
        if std::mem::take(&mut self.is_lent) {
            self.held.clear();
        }
    }
}

pub(crate) fn trim(frame: &[u8]) -> &[u8] {
    frame.strip_prefix(BYTE_ORDER_MARK).unwrap_or(frame).trim_ascii()
}

pub(crate) fn starts_json(frame: &[u8]) -> bool {
    matches!(frame, [b'{' | b'[', ..])
}

/// Whether `frame` is the start of a JSON object or array, and no more.
pub(crate) fn is_cut_short(frame: &[u8]) -> bool {
    let mut frame = trim(frame);
    // The parser takes a number that stops after its sign, point or exponent for a wrong one.
    while let [start @ .., b'-' | b'+' | b'.' | b'e' | b'E'] = frame {
        frame = start;
    }
    starts_json(frame)
        && !nests_deeper_than(DEEPEST_NESTING, frame)
        && serde_json::from_slice::<IgnoredAny>(frame).is_err_and(|error| error.is_eof())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_on_one_frame_and_inclusive() {
        let mut frames = Frames::new(Framing::Lines, 4);
        let mut input = &b"abc\nab"[..];
        assert!(matches!(frames.next(&mut input), Ok(Some(b"abc\n"))));
        assert!(matches!(frames.next(&mut input), Ok(None)));
        assert!(matches!(frames.next(&mut &b"cd"[..]), Ok(None)));
        assert!(frames.next(&mut &b"e"[..]).is_err());
    }
}
