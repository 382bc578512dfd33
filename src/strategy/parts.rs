//! Reading material of any size: it is cut to fit the model, read side by side, and cut smaller where the model refuses.

use itertools::Itertools;

use crate::run::{Event, Flow, Run, TooLong};

/// A part is not cut below this. A model that refuses it is of no use for the work.
const LEAST_BYTES: usize = 1000;
/// What a question adds to its brief.
const INSTRUCTION_BYTES: usize = 1500;
const BYTES_IN_A_TOKEN: usize = 3;
const MOST_REPLY_TOKENS: u64 = 3072;
/// These bound the memory that the calls of one batch hold.
const BATCH_BYTES: usize = 4 << 20;
const BATCH_PARTS: usize = 256;

/// How large a part may be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub(crate) bytes: usize,
    pub(crate) reply_tokens: u32,
    /// The window is known, or a part of about this size has fitted.
    is_known: bool,
    /// What every prompt holds besides its part.
    fixed_bytes: usize,
}

impl Room {
    /// For a window of so many tokens, in prompts of at most `most_bytes`.
    pub(crate) fn new(window: Option<u64>, fixed_bytes: usize, most_bytes: usize) -> Self {
        // The rest of the window is for thinking and for the reply.
        let for_prompt = |tokens: u64| {
            usize::try_from(tokens / 8 * 5)
                .unwrap_or(usize::MAX)
                .saturating_mul(BYTES_IN_A_TOKEN)
        };
        let prompt = window.map_or(most_bytes, for_prompt).min(most_bytes);
        let left = prompt.saturating_sub(fixed_bytes + INSTRUCTION_BYTES);
        let bytes = (left / 5 * 4).max(LEAST_BYTES);
        Self {
            bytes,
            reply_tokens: window.map_or(MOST_REPLY_TOKENS, |tokens| {
                (tokens / 8).clamp(256, MOST_REPLY_TOKENS)
            }) as u32,
            is_known: window.is_some() && bytes > LEAST_BYTES,
            fixed_bytes,
        }
    }

    /// For what a prompt says of the other parts.
    pub(crate) fn spare_bytes(self) -> usize {
        self.bytes / 4
    }

    pub(crate) fn can_shrink(self) -> bool {
        self.bytes > LEAST_BYTES
    }

    /// After material of `refused_bytes` has not fitted. A stated window gives the room that it would have given at the
    /// start, so that a later run, which knows it, makes the same parts.
    pub(crate) fn shrink(&mut self, refusal: TooLong, refused_bytes: usize) {
        let stated = Self::new(refusal.window, self.fixed_bytes, usize::MAX);
        let too_much = refused_bytes.min(self.bytes);
        if stated.bytes < too_much {
            *self = stated;
        } else {
            self.bytes = (too_much / 2).max(LEAST_BYTES);
            self.is_known = false;
            self.reply_tokens = self.reply_tokens.min(stated.reply_tokens);
        }
    }
}

pub(crate) trait Part: Sized + Send + Sync {
    /// In a prompt.
    fn bytes(&self) -> usize;

    /// Into parts of at most `room` bytes, in order, with nothing left out.
    fn cut(&self, room: usize) -> Vec<Self>;
}

/// What is done with each part.
pub(crate) trait Reader: Sync {
    type Part: Part;
    type Reply: Send;

    /// What the user is told before so many parts are read.
    fn plan(&self, parts: usize) -> String;

    fn read(
        &self,
        scope: &Run,
        part: &Self::Part,
        room: Room,
    ) -> impl Future<Output = Flow<Self::Reply>> + Send;
}

pub(crate) struct Slot<R: Reader> {
    pub(crate) part: R::Part,
    /// None if the run has halted first.
    pub(crate) reply: Option<R::Reply>,
    name: String,
    is_refused: bool,
}

/// The parts of some material, in order. At any time they hold all of it.
pub(crate) struct Parts<'a, R: Reader> {
    pub(crate) slots: Vec<Slot<R>>,
    run: &'a Run,
    reader: &'a R,
    room: &'a mut Room,
    cuts: usize,
}

impl<'a, R: Reader> Parts<'a, R> {
    pub(crate) fn new(run: &'a Run, reader: &'a R, room: &'a mut Room) -> Self {
        Self {
            slots: Vec::new(),
            run,
            reader,
            room,
            cuts: 0,
        }
    }

    pub(crate) async fn read(&mut self, whole: &R::Part) -> Flow<()> {
        self.slots = self.cut(whole);
        self.announce();
        loop {
            let batch = self.next_batch();
            if batch.is_empty() {
                return Ok(());
            }
            if !self.read_batch(&batch).await? {
                self.room.is_known = true;
                continue;
            }
            if self.slots.iter().all(|slot| slot.reply.is_none()) {
                self.slots = self.cut(whole);
            } else {
                self.cut_the_rest_smaller();
            }
            self.announce();
        }
    }

    fn cut(&mut self, material: &R::Part) -> Vec<Slot<R>> {
        self.cuts += 1;
        let slot = |(part, number): (R::Part, usize)| Slot {
            part,
            reply: None,
            name: match self.cuts {
                1 => format!("part/{number}"),
                cut => format!("cut/{cut}/part/{number}"),
            },
            is_refused: false,
        };
        material
            .cut(self.room.bytes)
            .into_iter()
            .zip(1..)
            .map(slot)
            .collect()
    }

    fn cut_the_rest_smaller(&mut self) {
        for slot in std::mem::take(&mut self.slots) {
            if slot.reply.is_none() && (slot.is_refused || slot.part.bytes() > self.room.bytes) {
                let smaller = self.cut(&slot.part);
                self.slots.extend(smaller);
            } else {
                self.slots.push(slot);
            }
        }
    }

    fn unread(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().positions(|slot| slot.reply.is_none())
    }

    fn announce(&self) {
        let unread = self.unread().count();
        let cause = if self.cuts > 1 {
            "the model takes less at once, so "
        } else {
            ""
        };
        let plan = format!("{cause}{}", self.reader.plan(unread));
        self.run
            .report(&format!("plan/{}", self.cuts), Event::progress(&plan));
    }

    fn next_batch(&self) -> Vec<usize> {
        let mut bytes = 0;
        let unread = self.unread();
        // The largest goes alone, so that a refusal costs one request.
        if !self.room.is_known {
            return Vec::from_iter(unread.max_by_key(|index| self.slots[*index].part.bytes()));
        }
        let has_room = |index: &usize| {
            let was_full = bytes >= BATCH_BYTES;
            bytes += self.slots[*index].part.bytes();
            !was_full
        };
        unread.take(BATCH_PARTS).take_while(has_room).collect()
    }

    /// True if a part was too long, and the room has shrunk.
    async fn read_batch(&mut self, indices: &[usize]) -> Flow<bool> {
        let read = |index: &usize| self.read_one(&self.slots[*index]);
        let results = self.run.all(indices.iter().map(read)).await;
        let mut ending = Ok(());
        let mut refusals = Vec::new();
        for (index, result) in indices.iter().zip(results) {
            let slot = &mut self.slots[*index];
            match result {
                Ok(Ok(reply)) => slot.reply = Some(reply),
                Ok(Err(refusal)) => {
                    slot.is_refused = true;
                    refusals.push((refusal, slot.part.bytes()));
                }
                Err(halt) => ending = ending.and(Err(halt)),
            }
        }
        ending?;
        let smallest = refusals.into_iter().min_by_key(|(_, bytes)| *bytes);
        if let Some((refusal, bytes)) = smallest {
            self.room.shrink(refusal, bytes);
        }
        Ok(smallest.is_some())
    }

    async fn read_one(&self, slot: &Slot<R>) -> Flow<Result<R::Reply, TooLong>> {
        let scope = self.run.within(&slot.name);
        let reading = self.reader.read(&scope, &slot.part, *self.room);
        if !self.room.can_shrink() {
            return reading.await.map(Ok);
        }
        self.run
            .if_it_fits(&slot.name, slot.part.bytes(), reading)
            .await
    }
}
