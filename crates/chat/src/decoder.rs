//! From the bytes of a 200 to a whole answer, or to the reason why they are not one.

use mosaic_adapter::{Endpoint, Failure, Kind, Usage};
use mosaic_contract::json;
use serde::de::IgnoredAny;

use crate::budget::Budget;
use crate::calls::Asides;
use crate::complaint::Complaint;
use crate::frames::{self, DEEPEST_NESTING, Frames, TooLong};
use crate::reasoning::Sorter;
use crate::sse::{Events, Item, Name};
use crate::{Delta, Finish, Framing, Wire};

/// Something that the model has produced.
pub enum Piece<'a> {
    Text(&'a str),
    Reasoning,
    /// A part of a tool call.
    Call,
}

impl Piece<'_> {
    /// Takes a piece for a response that is gathered in memory.
    pub fn add_to(self, response: &mut String) -> Result<(), Failure> {
        if let Self::Text(text) = self {
            response.push_str(text);
        }
        Ok(())
    }
}

/// Reads one reply. The result does not depend on how its bytes are split.
pub struct Decoder<'a, W> {
    frames: Frames,
    events: Events,
    reading: Reading<'a, W>,
}

impl<'a, W: Wire> Decoder<'a, W> {
    pub fn new(wire: &'a W, endpoint: &'a Endpoint, max_response_bytes: usize) -> Self {
        let reading = Reading {
            wire,
            endpoint,
            budget: Budget::new(max_response_bytes),
            sorter: Sorter::new(wire.reasoning()),
            usage: None,
            verdict: None,
            has_begun: false,
            asides: Asides::default(),
            expects_calls: false,
            is_done: false,
        };
        Self { frames: Frames::new(W::FRAMING, reading.budget.frame_limit), events: Events::default(), reading }
    }

    /// Without this, a tool call is a failure, and no reasoning is kept.
    pub(crate) fn expect_calls(&mut self) {
        self.reading.expects_calls = true;
    }

    /// Gives `take` what `bytes` complete, up to the end of the reply. The length of the text is
    /// for `take` to limit.
    pub fn feed(
        &mut self,
        mut bytes: &[u8],
        take: &mut impl FnMut(Piece<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let reading = &mut self.reading;
        while !reading.is_done {
            let Some(line) = self.frames.next(&mut bytes).map_err(|TooLong| reading.too_long())? else { break };
            match W::FRAMING {
                Framing::Lines => reading.item(Item::Data(Name::Message, line), take)?,
                Framing::Events => self.events.line(line, &mut |item| reading.item(item, take))?,
            }
            if self.events.held_bytes() > reading.budget.frame_limit {
                return Err(reading.too_long());
            }
        }
        Ok(())
    }

    /// Whether the server has said why the model stopped. Usage may still follow.
    pub(crate) fn has_verdict(&self) -> bool {
        self.reading.verdict.is_some()
    }

    /// Whether there is nothing more to read.
    pub fn is_done(&self) -> bool {
        self.reading.is_done
    }

    /// `Ok` if the answer is whole. `breakage` is why the body ended, if it did not end cleanly.
    pub fn finish(
        &mut self,
        breakage: Option<&str>,
        take: &mut impl FnMut(Piece<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (reading, rest) = (&mut self.reading, self.frames.rest());
        match W::FRAMING {
            _ if reading.is_done => {}
            Framing::Lines if frames::is_cut_short(rest) => {}
            Framing::Lines => reading.item(Item::Data(Name::Message, rest), take)?,
            Framing::Events => self.events.end(rest, &mut |item| reading.item(item, take))?,
        }
        let has_finished = reading.verdict.take().transpose()?.is_some();
        let has_calls = !reading.asides.calls.is_empty();
        if has_calls && !reading.expects_calls {
            return Err(Kind::ResponseNotACompletion.because("the model called a tool, and none was offered"));
        }
        match breakage {
            _ if has_finished && has_calls => Ok(()),
            _ if has_finished => take(Piece::Text(reading.sorter.finish())),
            Some(cause) => Err(reading.fault(Kind::ResponseIncomplete, &format!("broke off its reply: {cause}"))),
            None => Err(reading.fault(Kind::ResponseIncomplete, "ended its reply with no end marker")),
        }
    }

    /// The usage that the server reported, and all else that is not text, whether or not the reply failed.
    pub(crate) fn into_rest(self) -> (Option<Usage>, Asides) {
        (self.reading.usage, self.reading.asides)
    }
}

/// What the frames so far amount to. No message quotes one, since it may hold the model's text.
struct Reading<'a, W> {
    wire: &'a W,
    endpoint: &'a Endpoint,
    budget: Budget,
    sorter: Sorter,
    usage: Option<Usage>,
    verdict: Option<Result<(), Failure>>,
    has_begun: bool,
    asides: Asides,
    expects_calls: bool,
    is_done: bool,
}

impl<W: Wire> Reading<'_, W> {
    fn item(&mut self, item: Item<'_>, take: &mut impl FnMut(Piece<'_>) -> Result<(), Failure>) -> Result<(), Failure> {
        let (delta, frame_bytes) = match item {
            Item::Filler(bytes) => (Delta::default(), bytes),
            Item::Data(Name::Message, raw) => (self.decode(raw, W::decode)?, raw.len()),
            Item::Data(Name::Other, raw) => match self.decode(raw, W::decode) {
                // A ping, say. But broken JSON may have been a part of the answer.
                Err(failure) if failure.kind == Kind::ResponseNotJson && raw.starts_with(b"{") => return Err(failure),
                decoded => (decoded.unwrap_or_default(), raw.len()),
            },
            Item::Data(Name::Error, raw) => return Err(self.complaint(raw)),
            Item::Whole(raw) => (self.decode(raw, W::decode_whole)?, raw.len()),
            Item::Done => {
                self.is_done = true;
                self.verdict.get_or_insert(Ok(()));
                return Ok(());
            }
        };
        self.usage = delta.usage.or(self.usage);
        let said = delta.text.len() + delta.reasoning.len() + self.set_aside(&delta)?;
        self.budget.spend(frame_bytes, said).map_err(|excess| self.too_large(&excess))?;
        if said > 0 {
            // The model had not finished after all.
            self.verdict.take_if(|verdict| verdict.is_ok());
        }
        if !delta.reasoning.is_empty() {
            self.sorter.reasoning(&delta.reasoning);
            take(Piece::Reasoning)?;
        }
        if !delta.calls.is_empty() {
            take(Piece::Call)?;
        }
        if !delta.text.is_empty() {
            self.sorter.text(&delta.text, take)?;
        }
        self.budget.allow_reasoning(self.sorter.reasoning_bytes()).map_err(|excess| self.too_large(&excess))?;
        delta.finish.map_or(Ok(()), |finish| self.judge(finish))
    }

    /// Returns how many bytes that added.
    fn set_aside(&mut self, delta: &Delta<'_>) -> Result<usize, Failure> {
        let before = self.asides.bytes;
        if self.expects_calls {
            self.asides.add_reasoning(delta);
        }
        let added = delta.calls.iter().try_for_each(|piece| self.asides.add_call(piece));
        added.and_then(|()| self.budget.allow_asides(self.asides.bytes)).map_err(|excess| self.too_large(&excess))?;
        Ok(self.asides.bytes - before)
    }

    /// The first failure stands, whatever the server says after it.
    fn judge(&mut self, finish: Finish<'_>) -> Result<(), Failure> {
        let verdict = match finish {
            Finish::Stop => Ok(()),
            Finish::Length => Err(Kind::ResponseTruncated.because("the model was stopped before it had finished")),
            Finish::Filtered => Err(self.fault(Kind::ContentRefused, "stopped the reply with a content filter")),
            Finish::Refused => Err(Kind::ContentRefused.because("the model refused to answer")),
            Finish::Unknown(reason) => {
                Err(self.fault(Kind::ResponseIncomplete, &format!("stopped the reply for the reason `{reason}`")))
            }
            Finish::Error(error) => return Err(self.complaint(error.as_bytes())),
            Finish::Rejected(failure) => return Err(failure),
        };
        if !matches!(self.verdict, Some(Err(_))) {
            self.verdict = Some(verdict);
        }
        self.is_done = W::FRAMING == Framing::Lines;
        Ok(())
    }

    fn decode<'f>(
        &mut self,
        raw: &'f [u8],
        read: impl FnOnce(&W, &'f str) -> Option<Delta<'f>>,
    ) -> Result<Delta<'f>, Failure> {
        let frame = frames::trim(raw);
        if frame.is_empty() {
            return Ok(Delta::default());
        }
        if json::nests_deeper_than(DEEPEST_NESTING, frame) {
            return Err(self.foreign(Kind::ResponseNotJson, &format!("more than {DEEPEST_NESTING} levels of nesting")));
        }
        let Ok(text) = str::from_utf8(frame) else {
            return Err(self.foreign(Kind::ResponseNotJson, "bytes that are not UTF-8"));
        };
        // A derived parser would also take an array for an object.
        if text.starts_with('{')
            && let Some(delta) = read(self.wire, text)
        {
            self.has_begun = true;
            return Ok(delta);
        }
        Err(match serde_json::from_str::<IgnoredAny>(text) {
            Ok(_) if Complaint::is_wrapped(text) => self.complaint(frame),
            Ok(_) => self.foreign(Kind::ResponseNotACompletion, "JSON that is not a chat reply"),
            Err(_) if text.starts_with('<') => self.foreign(Kind::ResponseNotJson, "a web page instead of JSON"),
            Err(error) => self.foreign(Kind::ResponseNotJson, &format!("text that is not JSON ({error})")),
        })
    }

    fn complaint(&self, error: &[u8]) -> Failure {
        Complaint::read(None, error, true).into_failure(self.endpoint)
    }

    fn too_long(&self) -> Failure {
        self.too_large(&format!("a frame of over {} bytes", self.budget.frame_limit))
    }

    fn fault(&self, kind: Kind, what: &str) -> Failure {
        kind.because(format!("{} {what}", self.endpoint))
    }

    fn foreign(&self, kind: Kind, what: &str) -> Failure {
        let failure = self.fault(kind, &format!("sent {what}"));
        if self.has_begun { failure } else { failure.with_hint("check that --base-url is this kind of model server") }
    }

    fn too_large(&self, what: &str) -> Failure {
        self.fault(Kind::ResponseTooLarge, &format!("sent {what}"))
    }
}
