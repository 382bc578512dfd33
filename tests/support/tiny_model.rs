//! A model of random weights whose tokens are single bytes, as a GGUF file and as a folder of safetensors.
#![allow(dead_code, unreachable_pub)]

use std::collections::BTreeMap;

use candle_core::quantized::gguf_file::{self, Value as Metadata};
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Tensor};
use serde_json::json;

pub const TEMPLATE: &str = "Today is {{ strftime_now('%Y') }}.
{% if tools %}
Write <tool_call>{\"name\", \"arguments\"}</tool_call> for {{ tools | tojson }}
{% endif %}
{% for message in messages %}
<|im_start|>{{ message.role }}
{% generation %}{{ message.content.replace('/think', '') }}{% endgeneration %}<|im_end|>
{% endfor %}
<|im_start|>assistant
{% if not enable_thinking %}<think></think>{% endif %}";

/// They follow the 256 bytes. The first three are control tokens.
const ADDED: [&str; 7] = [
    "<|im_start|>",
    "<|im_end|>",
    "<|endoftext|>",
    "<think>",
    "</think>",
    "<tool_call>",
    "</tool_call>",
];
const CONTROLS: std::ops::Range<usize> = 256..259;
const END_OF_TURN: u32 = 257;
const LAYERS: usize = 4;
const HEAD: usize = 16;

/// Of a family: `qwen3` or `smollm3`.
pub struct Tiny(pub &'static str);

struct Weights {
    in_gguf: String,
    in_safetensors: String,
    values: Tensor,
}

fn tokens() -> Vec<String> {
    let mut stand_ins = '\u{100}'..;
    let bytes = (0..=u8::MAX).map(|byte| match byte {
        b'!'..=b'~' | 0xa1..=0xac | 0xae.. => byte.into(),
        _ => stand_ins.next().unwrap(),
    });
    bytes
        .map(String::from)
        .chain(ADDED.map(Into::into))
        .collect()
}

impl Tiny {
    fn weights(&self) -> Vec<Weights> {
        let layer: [(&str, &str, &[usize]); 11] = [
            ("attn_norm", "input_layernorm", &[32]),
            ("attn_q", "self_attn.q_proj", &[4 * HEAD, 32]),
            ("attn_k", "self_attn.k_proj", &[2 * HEAD, 32]),
            ("attn_v", "self_attn.v_proj", &[2 * HEAD, 32]),
            ("attn_output", "self_attn.o_proj", &[32, 4 * HEAD]),
            ("ffn_norm", "post_attention_layernorm", &[32]),
            ("ffn_gate", "mlp.gate_proj", &[64, 32]),
            ("ffn_up", "mlp.up_proj", &[64, 32]),
            ("ffn_down", "mlp.down_proj", &[32, 64]),
            ("attn_q_norm", "self_attn.q_norm", &[HEAD]),
            ("attn_k_norm", "self_attn.k_norm", &[HEAD]),
        ];
        let layer = &layer[..if self.0 == "qwen3" { 11 } else { 9 }];
        let layers = (0..LAYERS).flat_map(|index| {
            let parts = layer.iter();
            parts.map(move |(gguf, own, shape)| {
                (
                    format!("blk.{index}.{gguf}"),
                    format!("model.layers.{index}.{own}"),
                    *shape,
                )
            })
        });
        let others = [
            (
                "token_embd".into(),
                "model.embed_tokens".into(),
                &[256 + ADDED.len(), 32][..],
            ),
            ("output_norm".into(), "model.norm".into(), &[32]),
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let drawn = |(gguf, own, shape): (String, String, &[usize])| {
            // A control token's logit is zero, so it is never the likeliest.
            let is_zero = |index: usize| gguf == "token_embd" && CONTROLS.contains(&(index / 32));
            let values = (0..shape.iter().product()).map(|index| {
                if is_zero(index) {
                    0.0
                } else {
                    random.f32() - 0.5
                }
            });
            let values = Tensor::from_vec(values.collect(), shape, &Device::Cpu).unwrap();
            Weights {
                in_gguf: gguf + ".weight",
                in_safetensors: own + ".weight",
                values,
            }
        };
        layers.chain(others).map(drawn).collect()
    }

    pub fn gguf(&self) -> Vec<u8> {
        self.gguf_with(&[])
    }

    /// With some of its metadata replaced, or left out.
    pub fn gguf_with(&self, changes: &[(&str, Option<Metadata>)]) -> Vec<u8> {
        let of_family = [
            ("embedding_length", Metadata::U32(32)),
            ("block_count", Metadata::U32(LAYERS as u32)),
            ("context_length", Metadata::U32(2048)),
            ("attention.key_length", Metadata::U32(HEAD as u32)),
            ("attention.head_count", Metadata::U32(4)),
            ("attention.head_count_kv", Metadata::U32(2)),
            ("attention.layer_norm_rms_epsilon", Metadata::F32(1e-6)),
            ("rope.freq_base", Metadata::F32(1e3)),
        ];
        let mut metadata =
            BTreeMap::from(of_family.map(|(name, value)| (format!("{}.{name}", self.0), value)));
        let kind = |token: usize| match token {
            ..256 => 1,
            _ if CONTROLS.contains(&token) => 3,
            _ => 4,
        };
        let kinds = (0..tokens().len()).map(|token| Metadata::I32(kind(token)));
        let others = [
            ("general.architecture", Metadata::String(self.0.into())),
            ("tokenizer.chat_template", Metadata::String(TEMPLATE.into())),
            ("tokenizer.ggml.model", Metadata::String("gpt2".into())),
            ("tokenizer.ggml.pre", Metadata::String("qwen2".into())),
            ("tokenizer.ggml.eos_token_id", Metadata::U32(END_OF_TURN)),
            ("tokenizer.ggml.merges", Metadata::Array(Vec::new())),
            (
                "tokenizer.ggml.token_type",
                Metadata::Array(kinds.collect()),
            ),
            (
                "tokenizer.ggml.tokens",
                Metadata::Array(tokens().into_iter().map(Metadata::String).collect()),
            ),
        ];
        metadata.extend(others.map(|(name, value)| (name.into(), value)));
        for (name, value) in changes {
            metadata.remove(*name);
            metadata.extend(value.clone().map(|value| (name.to_string(), value)));
        }
        let stored = |Weights {
                          in_gguf,
                          mut values,
                          ..
                      }| {
            // llama.cpp has this family's rows in the order in which they are rotated.
            if self.0 == "smollm3" && (in_gguf.contains("attn_q.") || in_gguf.contains("attn_k.")) {
                let halves = values.reshape(((), 2, HEAD / 2, 32)).unwrap();
                values = halves
                    .transpose(1, 2)
                    .unwrap()
                    .reshape(values.shape())
                    .unwrap();
            }
            let kind = if values.rank() == 1 {
                GgmlDType::F32
            } else {
                GgmlDType::Q8_0
            };
            (in_gguf, QTensor::quantize(&values, kind).unwrap())
        };
        let tensors: Vec<_> = self.weights().into_iter().map(stored).collect();
        let tensors: Vec<_> = tensors
            .iter()
            .map(|(name, tensor)| (name.as_str(), tensor))
            .collect();
        let metadata: Vec<_> = metadata
            .iter()
            .map(|(name, value)| (name.as_str(), value))
            .collect();
        let mut file = std::io::Cursor::new(Vec::new());
        gguf_file::write(&mut file, &metadata, &tensors).unwrap();
        file.into_inner()
    }

    /// The same model as its makers would publish it, in two shards.
    pub fn repository(&self) -> BTreeMap<&'static str, Vec<u8>> {
        let config = json!({
            "model_type": self.0, "hidden_size": 32, "head_dim": HEAD, "num_hidden_layers": LAYERS, "num_attention_heads": 4,
            "num_key_value_heads": 2, "max_position_embeddings": 2048, "rms_norm_eps": 1e-6, "rope_theta": 1e3,
        });
        let added = ADDED.iter().zip(256..).map(|(text, id)| {
            json!({
                "id": id, "content": text, "special": CONTROLS.contains(&id),
                "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
            })
        });
        let byte_level =
            json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false});
        let vocabulary = BTreeMap::from_iter(tokens().into_iter().zip(0..256));
        let tokenizer = json!({
            "truncation": {"max_length": 3, "stride": 0, "strategy": "LongestFirst"},
            "added_tokens": Vec::from_iter(added), "pre_tokenizer": byte_level, "decoder": byte_level,
            "model": {"type": "BPE", "vocab": vocabulary, "merges": []},
        });
        let mut files = BTreeMap::from([("chat_template.jinja", TEMPLATE.into())]);
        let mut index = BTreeMap::new();
        let weights = self.weights();
        let (first, second) = weights.split_at(weights.len() / 2);
        for (shard, weights) in [("1.safetensors", first), ("2.safetensors", second)] {
            index.extend(weights.iter().map(|one| (&one.in_safetensors, shard)));
            let tensors = weights.iter().map(|one| (&one.in_safetensors, &one.values));
            files.insert(shard, safetensors::serialize(tensors, None).unwrap());
        }
        let described = [
            ("config.json", config),
            ("tokenizer.json", tokenizer),
            (
                "generation_config.json",
                json!({"eos_token_id": [END_OF_TURN]}),
            ),
            ("model.safetensors.index.json", json!({"weight_map": index})),
        ];
        files.extend(described.map(|(name, json)| (name, json.to_string().into())));
        files
    }
}
