//! Holds a reply to a JSON schema.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{TokEnv, TokRxInfo, TokTrie, TokenId, TokenizerEnv};
use llguidance::{Matcher, ParserFactory};
use serde_json::{Value, json};

use super::vocabulary::Vocabulary;

pub(super) struct Grammars {
    vocabulary: Arc<Vocabulary>,
    /// It takes a while to make, and a plain question needs none.
    factory: OnceLock<Result<ParserFactory>>,
}

struct Tokens {
    vocabulary: Arc<Vocabulary>,
    trie: TokTrie,
}

impl Grammars {
    pub(super) fn new(vocabulary: Arc<Vocabulary>) -> Self {
        Self {
            vocabulary,
            factory: OnceLock::new(),
        }
    }

    /// `ending` follows the JSON. It must be what the model would write there, or the token that holds both is barred, and
    /// a last string cannot end as it should.
    pub(super) fn matcher(&self, mut schema: Value, ending: &str) -> Result<Matcher> {
        let factory = self.factory.get_or_init(|| {
            let tokens: TokEnv = Arc::new(Tokens::of(self.vocabulary.clone()));
            let mut factory = ParserFactory::new_simple(&tokens)?;
            factory.quiet();
            Ok(factory)
        });
        let factory = factory.as_ref().map_err(|error| anyhow!("{error}"))?;
        // On one line, with the spaces that models are used to.
        schema["x-guidance"] =
            json!({"whitespace_flexible": false, "item_separator": ", ", "key_separator": ": "});
        let grammar = match ending {
            "" => TopLevelGrammar::from_json_schema(schema),
            _ => TopLevelGrammar::from_lark(format!(
                "start: value {}\nvalue: %json {schema}",
                json!(ending)
            )),
        };
        let parser = factory.create_parser(grammar)?;
        Ok(Matcher::new(Ok(parser)))
    }
}

impl Tokens {
    fn of(vocabulary: Arc<Vocabulary>) -> Self {
        let count = vocabulary.len() as u32;
        let bytes_of = |token: u32| match vocabulary.bytes_of(token) {
            [] => [
                &[TokTrie::SPECIAL_TOKEN_MARKER],
                format!("<[{token}]>").as_bytes(),
            ]
            .concat(),
            bytes => bytes.to_vec(),
        };
        let tokens = Vec::from_iter((0..count).map(bytes_of));
        Self {
            trie: TokTrie::from(&TokRxInfo::new(count, vocabulary.stop), &tokens),
            vocabulary,
        }
    }
}

impl TokenizerEnv for Tokens {
    fn tok_trie(&self) -> &TokTrie {
        &self.trie
    }

    fn tokenize_bytes(&self, bytes: &[u8]) -> Vec<TokenId> {
        let encode = |text: &str| self.vocabulary.encode(text).unwrap_or_default();
        self.trie.tokenize_with_greedy_fallback(bytes, encode)
    }
}
