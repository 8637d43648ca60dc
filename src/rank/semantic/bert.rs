//! A BERT encoder that reads many sequences laid end to end.
//!
//! Descriptions differ tenfold in length, so padding them to one length would waste most of the work.
//! The dense layers see one matrix with a row for each token, and only attention runs for each sequence.

use std::iter;
use std::num::NonZeroUsize;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, s};
use serde::Deserialize;

use super::passage::dot;
use super::weights::{ModelFault, Weights};

/// The part of `config.json` that gives the model's shape.
#[derive(Deserialize)]
pub struct Config {
    pub vocab_size: usize,
    pub max_position_embeddings: usize,
    hidden_size: NonZeroUsize,
    intermediate_size: NonZeroUsize,
    num_hidden_layers: usize,
    num_attention_heads: NonZeroUsize,
    type_vocab_size: NonZeroUsize,
    layer_norm_eps: f32,
}

pub struct Bert {
    words: Array2<f32>,
    positions: Array2<f32>,
    segments: Array2<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(config: &Config, weights: &Weights) -> Result<Bert, ModelFault> {
        let width = config.hidden_size.get();
        if width % config.num_attention_heads != 0 {
            return Err("its hidden size is not a multiple of its number of attention heads".into());
        }
        let table = |name, rows| weights.matrix(&format!("embeddings.{name}_embeddings.weight"), rows, width);
        let layer = |number| Layer::load(config, weights, &format!("encoder.layer.{number}"));
        Ok(Bert {
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)?,
            segments: table("token_type", config.type_vocab_size.get())?,
            norm: Norm::load(config, weights, "embeddings")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_, _>>()?,
        })
    }

    /// A vector for each token of each sequence, in order. Ids and lengths must be within the config's.
    pub fn forward(&self, sequences: &[&[u32]]) -> Vec<Vec<f32>> {
        let lengths: Vec<usize> = sequences.iter().map(|ids| ids.len()).collect();
        let mut states = Array2::zeros((lengths.iter().sum(), self.words.ncols()));
        let tokens = sequences.iter().flat_map(|ids| ids.iter().enumerate());
        for (state, (position, &id)) in iter::zip(rows(&mut states), tokens) {
            // Every token is of the first segment.
            for part in [self.words.row(id as usize), self.positions.row(position), self.segments.row(0)] {
                iter::zip(&mut *state, part).for_each(|(sum, x)| *sum += x);
            }
            self.norm.apply(state);
        }
        self.layers.iter().for_each(|layer| layer.forward(&mut states, &lengths));
        rows(&mut states).map(|state| state.to_vec()).collect()
    }
}

struct Layer {
    heads: usize,
    query: Dense,
    key: Dense,
    value: Dense,
    attention_output: Output,
    intermediate: Dense,
    output: Output,
}

impl Layer {
    fn load(config: &Config, weights: &Weights, layer: &str) -> Result<Layer, ModelFault> {
        let (width, wide) = (config.hidden_size.get(), config.intermediate_size.get());
        let dense = |name, outputs| Dense::load(weights, &format!("{layer}.{name}"), width, outputs);
        let output = |name, inputs| Output::load(config, weights, &format!("{layer}.{name}"), inputs);
        Ok(Layer {
            heads: config.num_attention_heads.get(),
            query: dense("attention.self.query", width)?,
            key: dense("attention.self.key", width)?,
            value: dense("attention.self.value", width)?,
            attention_output: output("attention.output", width)?,
            intermediate: dense("intermediate.dense", wide)?,
            output: output("output", wide)?,
        })
    }

    fn forward(&self, states: &mut Array2<f32>, lengths: &[usize]) {
        self.attention_output.add_to(states, &self.attend(states, lengths));
        let mut wide = self.intermediate.forward(states);
        wide.mapv_inplace(gelu);
        self.output.add_to(states, &wide);
    }

    fn attend(&self, states: &Array2<f32>, lengths: &[usize]) -> Array2<f32> {
        let [queries, keys, values] =
            [&self.query, &self.key, &self.value].map(|dense| dense.forward(states));
        let head_width = states.ncols() / self.heads;
        let scale = (head_width as f32).sqrt().recip();
        let (mut attended, mut start) = (Array2::zeros(states.dim()), 0);
        for &length in lengths {
            let mut attention = Array2::zeros((length, length));
            for head in 0..self.heads {
                let part = s![start..start + length, head * head_width..(head + 1) * head_width];
                general_mat_mul(scale, &queries.slice(part), &keys.slice(part).t(), 0.0, &mut attention);
                rows(&mut attention).for_each(softmax);
                general_mat_mul(1.0, &attention, &values.slice(part), 0.0, &mut attended.slice_mut(part));
            }
            start += length;
        }
        attended
    }
}

/// The step that closes each half of a layer: project its result, add that to the states, normalise.
struct Output {
    dense: Dense,
    norm: Norm,
}

impl Output {
    fn load(config: &Config, weights: &Weights, name: &str, inputs: usize) -> Result<Output, ModelFault> {
        let dense = Dense::load(weights, &format!("{name}.dense"), inputs, config.hidden_size.get())?;
        Ok(Output { dense, norm: Norm::load(config, weights, name)? })
    }

    fn add_to(&self, states: &mut Array2<f32>, result: &Array2<f32>) {
        general_mat_mul(1.0, result, &self.dense.weights, 1.0, states);
        for state in rows(states) {
            iter::zip(&mut *state, &self.dense.bias).for_each(|(x, bias)| *x += bias);
            self.norm.apply(state);
        }
    }
}

struct Dense {
    /// A row for each input, which is the order that the matrix product reads fastest.
    weights: Array2<f32>,
    bias: Vec<f32>,
}

impl Dense {
    fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Dense, ModelFault> {
        let by_output = weights.matrix(&format!("{name}.weight"), outputs, inputs)?;
        let bias = weights.numbers(&format!("{name}.bias"), &[outputs])?;
        Ok(Dense { weights: by_output.t().as_standard_layout().into_owned(), bias })
    }

    fn forward(&self, states: &Array2<f32>) -> Array2<f32> {
        let mut result = Array2::zeros((states.nrows(), self.bias.len()));
        rows(&mut result).for_each(|row| row.copy_from_slice(&self.bias));
        general_mat_mul(1.0, states, &self.weights, 1.0, &mut result);
        result
    }
}

/// Layer normalisation.
struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    fn load(config: &Config, weights: &Weights, parent: &str) -> Result<Norm, ModelFault> {
        // Models converted from TensorFlow keep its names for the two.
        let vector = |name, tensorflow_name| {
            let [name, other] = [name, tensorflow_name].map(|name| format!("{parent}.LayerNorm.{name}"));
            weights.numbers(if weights.has(&other) { &other } else { &name }, &[config.hidden_size.get()])
        };
        let (scale, bias) = (vector("weight", "gamma")?, vector("bias", "beta")?);
        Ok(Norm { scale, bias, epsilon: config.layer_norm_eps })
    }

    fn apply(&self, state: &mut [f32]) {
        let width = state.len() as f32;
        let mean = ndarray::aview1(state).sum() / width;
        state.iter_mut().for_each(|x| *x -= mean);
        let shrink = (dot(state, state) / width + self.epsilon).sqrt().recip();
        for (x, (scale, bias)) in iter::zip(state, iter::zip(&self.scale, &self.bias)) {
            *x = *x * shrink * scale + bias;
        }
    }
}

/// As plain slices, whose loops the compiler vectorises.
fn rows(matrix: &mut Array2<f32>) -> impl Iterator<Item = &mut [f32]> {
    let width = matrix.ncols();
    matrix.as_slice_mut().expect("matrices are made row by row").chunks_exact_mut(width)
}

fn softmax(row: &mut [f32]) {
    let largest = row.iter().copied().fold(f32::MIN, f32::max);
    row.iter_mut().for_each(|x| *x = (*x - largest).exp());
    let share = row.iter().sum::<f32>().recip();
    row.iter_mut().for_each(|x| *x *= share);
}

/// By Abramowitz and Stegun's formula 7.1.28 for `erfc`, which has no branch and so vectorises.
#[inline(always)]
fn gelu(x: f32) -> f32 {
    let size = x.abs();
    let z = size * std::f32::consts::FRAC_1_SQRT_2;
    let high = 0.000_152_014_3 + z * (0.000_276_567_2 + z * 0.000_043_063_8);
    let base = 1.0 + z * (0.070_523_08 + z * (0.042_282_01 + z * (0.009_270_527 + z * high)));
    let fourth = (base * base) * (base * base);
    let sixteenth = (fourth * fourth) * (fourth * fourth);
    0.5 * (x + size - size / sixteenth)
}

#[cfg(test)]
mod tests {
    #[test]
    fn gelu_is_x_times_the_normal_distribution_function() {
        let table = [(-40.0, 0.0), (-3.0, 0.001_350), (-1.0, 0.158_655), (0.5, 0.691_462), (2.0, 0.977_250)];
        for (x, share) in table {
            assert!((super::gelu(x) - x * share).abs() < 1e-5, "at {x}");
        }
    }
}
