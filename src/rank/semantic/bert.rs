//! A BERT encoder that reads many sequences laid end to end.
//!
//! candle's own pads each batch to its longest text. Descriptions differ tenfold in length, so here
//! the dense layers see one long matrix with no padding, and only attention is run for each sequence.

use candle_core::{Device, Module, Result, Tensor};
use candle_nn::{Embedding, LayerNorm, VarBuilder, embedding, layer_norm, ops};
use serde::Deserialize;

use super::kernels::{add, add_gelu};

/// The part of `config.json` that gives the model's shape.
#[derive(Deserialize)]
pub struct Config {
    vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: std::num::NonZeroUsize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    layer_norm_eps: f64,
}

pub struct Bert {
    words: Embedding,
    positions: Embedding,
    /// Every token is of the first segment.
    segment: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(config: &Config, weights: &VarBuilder) -> Result<Bert> {
        let width = config.hidden_size;
        let table = |rows, name| embedding(rows, width, weights.pp("embeddings").pp(name));
        let layer = |number| Layer::load(config, &weights.pp("encoder.layer").pp(number));
        Ok(Bert {
            words: table(config.vocab_size, "word_embeddings")?,
            positions: table(config.max_position_embeddings, "position_embeddings")?,
            segment: table(config.type_vocab_size, "token_type_embeddings")?.embeddings().get(0)?,
            norm: layer_norm(width, config.layer_norm_eps, weights.pp("embeddings.LayerNorm"))?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
        })
    }

    /// A vector for each token of each sequence, in order.
    pub fn forward(&self, sequences: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        let lengths: Vec<usize> = sequences.iter().map(|ids| ids.len()).collect();
        let ids = Tensor::new(sequences.concat(), &Device::Cpu)?;
        let places = Tensor::from_iter(lengths.iter().flat_map(|&length| 0..length as u32), &Device::Cpu)?;
        let embedded = add(self.words.forward(&ids)?, &self.positions.forward(&places)?)?;
        let first = self.norm.forward(&add(embedded, &self.segment)?)?;
        self.layers.iter().try_fold(first, |states, layer| layer.forward(&states, &lengths))?.to_vec2()
    }
}

struct Layer {
    heads: usize,
    query: Dense,
    key: Dense,
    value: Dense,
    attended: Output,
    widen: Dense,
    output: Output,
}

impl Layer {
    fn load(config: &Config, weights: &VarBuilder) -> Result<Layer> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let projection = |name| Dense::load(width, width, &weights.pp("attention.self").pp(name));
        Ok(Layer {
            heads: config.num_attention_heads.get(),
            query: projection("query")?,
            key: projection("key")?,
            value: projection("value")?,
            attended: Output::load(config, width, &weights.pp("attention.output"))?,
            widen: Dense::load(width, wide, &weights.pp("intermediate.dense"))?,
            output: Output::load(config, wide, &weights.pp("output"))?,
        })
    }

    fn forward(&self, states: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let states = self.attended.forward(&self.attend(states, lengths)?, states)?;
        let wide = add_gelu(states.matmul(&self.widen.weights)?, &self.widen.bias)?;
        self.output.forward(&wide, &states)
    }

    fn attend(&self, states: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let (tokens, width) = states.dims2()?;
        let head_width = width / self.heads;
        let by_head = |all: Tensor| all.reshape((tokens, self.heads, head_width))?.transpose(0, 1);
        let queries = by_head((self.query.forward(states)? / (head_width as f64).sqrt())?)?;
        let (keys, values) = (by_head(self.key.forward(states)?)?, by_head(self.value.forward(states)?)?);
        let mut start = 0;
        let sequences = lengths.iter().map(|&length| {
            let [queries, keys, values] =
                [&queries, &keys, &values].map(|all| all.narrow(1, start, length)?.contiguous());
            start += length;
            let attention = ops::softmax_last_dim(&queries?.matmul(&keys?.t()?)?)?;
            attention.matmul(&values?)?.transpose(0, 1)?.reshape((length, width))
        });
        Tensor::cat(&sequences.collect::<Result<Vec<_>>>()?, 0)
    }
}

/// The step that closes each half of a layer: project, add the half's input, normalise.
struct Output {
    dense: Dense,
    norm: LayerNorm,
}

impl Output {
    fn load(config: &Config, from_width: usize, weights: &VarBuilder) -> Result<Output> {
        Ok(Output {
            dense: Dense::load(from_width, config.hidden_size, &weights.pp("dense"))?,
            norm: layer_norm(config.hidden_size, config.layer_norm_eps, weights.pp("LayerNorm"))?,
        })
    }

    fn forward(&self, states: &Tensor, input: &Tensor) -> Result<Tensor> {
        self.norm.forward(&add(self.dense.forward(states)?, input)?)
    }
}

struct Dense {
    /// A row for each input, which is the order that the matrix kernels read fastest.
    weights: Tensor,
    bias: Tensor,
}

impl Dense {
    fn load(inputs: usize, outputs: usize, weights: &VarBuilder) -> Result<Dense> {
        let bias = weights.get(outputs, "bias")?;
        Ok(Dense { weights: weights.get((outputs, inputs), "weight")?.t()?.contiguous()?, bias })
    }

    fn forward(&self, states: &Tensor) -> Result<Tensor> {
        add(states.matmul(&self.weights)?, &self.bias)
    }
}
