"""The rice paper's two networks. Each is built and compiled once, and a fit only passes weights through it."""

import os
from functools import cache
from threading import Lock
from typing import Self

import keras
import numpy as np
import tensorflow as tf
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

BATCH = 32
_BATCHES_PER_CALL = 16
_MIN_WIDTH = 4
_BUILDING = Lock()
# Fits run side by side, each on one of the task's cores.
tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.threading.set_inter_op_parallelism_threads(int(os.environ.get("STRESSRANK_CPUS", 0)))


def build(architecture: str, width: int) -> keras.Model:
    """Gives log odds: the sigmoid is applied by the loss, and to predictions."""
    layers = keras.layers
    if architecture == "cnn":
        hidden = [layers.Reshape((width, 1)), layers.Conv1D(64, 3, activation="relu"), layers.MaxPooling1D(2)]
        hidden += [layers.Dropout(0.2), layers.Flatten(), layers.Dense(64, "relu"), layers.Dropout(0.2)]
    else:
        dense = [layers.Dense(units, "relu", kernel_regularizer="l2") for units in (64, 128, 64)]
        hidden = [dense[0], layers.Dropout(0.2), dense[1], layers.Dropout(0.2), dense[2]]
    return keras.Sequential([keras.Input((width,)), *hidden, layers.Dense(1)])


class _Graph:
    def __init__(self, architecture: str, width: int) -> None:
        self.model, self.adam = build(architecture, width), keras.optimizers.Adam()
        self.adam.build(self.model.trainable_variables)
        self.fresh_adam = [tf.constant(variable.numpy()) for variable in self.adam.variables]
        weights, streams = (
            [tf.TensorSpec(variable.shape, variable.dtype) for variable in variables]
            for variables in (self.model.trainable_variables, self.model.non_trainable_variables)
        )
        state = (weights, streams, [tf.TensorSpec.from_tensor(part) for part in self.fresh_adam])
        shapes = [(_BATCHES_PER_CALL, BATCH, width), *[(_BATCHES_PER_CALL, BATCH)] * 2]
        self.train = tf.function(self._train, jit_compile=True).get_concrete_function(
            state, *map(tf.TensorSpec, shapes)
        )
        self.margins = tf.function(lambda w, s, x: self.model.stateless_call(w, s, x)[0][:, 0]).get_concrete_function(
            weights, streams, tf.TensorSpec((None, width))
        )

    def start(self, rng: np.random.Generator) -> tuple:
        """Glorot's uniform weights and zero biases, as Keras starts, and a stream of dropout per layer."""
        weights = []
        for shape in (variable.shape for variable in self.model.trainable_variables):
            limit = np.sqrt(6 / (np.prod(shape[:-2]) * sum(shape[-2:]))) * (len(shape) > 1)
            weights.append(tf.constant(rng.uniform(-limit, limit, shape), tf.float32))
        streams = [tf.constant([rng.integers(2**31), 0], v.dtype) for v in self.model.non_trainable_variables]
        return weights, streams, self.fresh_adam

    def _train(self, state: tuple, batches: tf.Tensor, truth: tf.Tensor, shares: tf.Tensor) -> tuple:
        def step(number: tf.Tensor, state: tuple) -> tuple:
            weights, streams, adam = state
            with tf.GradientTape() as tape:
                tape.watch(weights)
                margins, streams, penalties = self.model.stateless_call(
                    weights, streams, batches[number], training=True, return_losses=True
                )
                errors = tf.nn.sigmoid_cross_entropy_with_logits(truth[number], margins[:, 0])
                loss = tf.reduce_sum(errors * shares[number]) + sum(penalties)
            weights, adam = _adam_step(self.adam, adam, tape.gradient(loss, weights), weights)
            return number + 1, (weights, [tf.convert_to_tensor(stream) for stream in streams], adam)

        filled = tf.math.count_nonzero(shares[:, 0], dtype=tf.int32)
        return tf.while_loop(lambda number, _: number < filled, step, (0, state))[1]


def _adam_step(adam: keras.optimizers.Adam, state: list, gradients: list, weights: list) -> tuple[list, list]:
    """Keras's own update keeps its state in variables, which fits on other threads would share."""
    count, rate = state[0] + 1, state[1]
    steps = tf.cast(count, tf.float32)
    size = rate * tf.sqrt(1 - adam.beta_2**steps) / (1 - adam.beta_1**steps)
    moved, moments = [], []
    for weight, gradient, mean, square in zip(weights, gradients, state[2::2], state[3::2], strict=True):
        moments += [mean + (gradient - mean) * (1 - adam.beta_1), square + (gradient**2 - square) * (1 - adam.beta_2)]
        moved.append(weight - size * moments[-2] / (tf.sqrt(moments[-1]) + adam.epsilon))
    return moved, [count, rate, *moments]


_graph = cache(_Graph)


class Network(ClassifierMixin, BaseEstimator):
    def __init__(self, architecture: str, epochs: int = 10, random_state: int = 0) -> None:
        self.architecture = architecture
        self.epochs = epochs
        self.random_state = random_state

    def fit(self, matrix: np.ndarray, positive: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        matrix, rng = _widened(matrix), np.random.default_rng(self.random_state)
        with _BUILDING:
            self.graph_ = _graph(self.architecture, matrix.shape[1])
        weights = np.ones(len(matrix)) if sample_weight is None else sample_weight
        # Places past the last gene fill the last call, and count for nothing.
        places = np.arange(len(matrix) + -len(matrix) % (BATCH * _BATCHES_PER_CALL)).reshape(
            -1, _BATCHES_PER_CALL, BATCH
        )
        real = places < len(matrix)
        shares = real / np.maximum(real.sum(axis=2, keepdims=True), 1)
        state, self.classes_, self.after_epoch_ = self.graph_.start(rng), np.array([0, 1]), []
        for _ in range(self.epochs):
            for genes, share in zip(rng.permutation(len(matrix))[places * real], shares, strict=True):
                inputs = (matrix[genes], positive[genes], share * weights[genes])
                state = self.graph_.train(state, *(tf.constant(part.astype(np.float32)) for part in inputs))
            self.after_epoch_.append(state[:2])
        return self

    def scores_after(self, matrix: np.ndarray, epochs: int) -> np.ndarray:
        margins = self.graph_.margins(*self.after_epoch_[epochs - 1], tf.constant(_widened(matrix)))
        return expit(margins.numpy().astype(float))

    def predict_proba(self, matrix: np.ndarray) -> np.ndarray:
        scores = self.scores_after(matrix, self.epochs)
        return np.column_stack([1 - scores, scores])


def _widened(matrix: np.ndarray) -> np.ndarray:
    """The convolution and the pooling need four columns."""
    return np.pad(matrix.astype(np.float32), ((0, 0), (0, max(_MIN_WIDTH - matrix.shape[1], 0))))
