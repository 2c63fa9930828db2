"""A matrix that is read in blocks of samples, so that one on disk need never be in memory as a whole."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ensinfer.errors import InputError

BLOCK = 2048  # samples


def as_sparse(*given: Any) -> Any:
    """SciPy's CSR array. Custom methods read their scores through this package, in environments without SciPy."""
    from scipy.sparse import csr_array

    return csr_array(*given)


@dataclass(frozen=True)
class OnDisk:
    """Samples x genes in a file. `store` gives a range of samples when it is sliced."""

    source: str
    store: Any
    shape: tuple[int, int]

    def read(self, start: int, stop: int) -> Any:
        try:
            block = as_sparse(self.store[start:stop])
            block.check_format()
        except (OSError, ValueError, TypeError, IndexError, RuntimeError) as error:
            raise InputError(f"{self.source}: is damaged ({error})") from None
        return block


@dataclass(frozen=True)
class Values:
    """Chosen samples and genes of a store, with the transform that is applied as they are read.

    Whatever the file's storage, the blocks are sparse rows of float64, so results agree to the last bit.
    """

    store: Any  # samples x genes: a CSR array, or OnDisk
    samples: np.ndarray
    genes: np.ndarray
    merging: Any = None  # the store's genes x merged ones, of which `genes` then chooses
    factors: np.ndarray | None = None  # each sample's scale
    log: bool = False

    @classmethod
    def of(cls, store: Any) -> Values:
        store = store if isinstance(store, OnDisk) else as_sparse(store)
        return cls(store, np.arange(store.shape[0]), np.arange(store.shape[1]))

    def of_genes(self, kept: Any) -> Values:
        return replace(self, genes=self.genes[kept])

    def of_samples(self, kept: Any) -> Values:
        return replace(self, samples=self.samples[kept], factors=None if self.factors is None else self.factors[kept])

    def merged(self, groups: np.ndarray, weights: np.ndarray) -> Values:
        """With the weighted sum of the genes of each group."""
        count = groups.max() + 1
        merging = as_sparse((weights, (self.genes, groups)), (self.store.shape[1], count))
        return replace(self, merging=merging, genes=np.arange(count))

    def settled(self) -> Values:
        """The same, stored in its own order if it is in memory, so that no sum depends on the order of the file."""
        if isinstance(self.store, OnDisk):
            return self
        from scipy.sparse import vstack

        store = vstack([block for _, block in self.blocks()], format="csr")
        store.sum_duplicates()
        return Values.of(store)

    def blocks(self) -> Iterator[tuple[np.ndarray, Any]]:
        """Positions among the samples, and those samples x genes. A file is read in its own order."""
        is_whole = self.merging is None and np.array_equal(self.genes, np.arange(self.store.shape[1]))
        for positions, stored in self._stored_blocks():
            stored.sum_duplicates()
            block = stored if self.merging is None else stored @ self.merging
            block = block if is_whole else block[:, self.genes]
            block.data = block.data.astype(np.float64)  # the block's own astype would sort every row again
            if self.factors is not None:
                block.data *= np.repeat(self.factors[positions], np.diff(block.indptr))
            if self.log:
                np.log1p(block.data, out=block.data)
            yield positions, block

    def _stored_blocks(self) -> Iterator[tuple[np.ndarray, Any]]:
        if not isinstance(self.store, OnDisk):
            for start in range(0, len(self.samples), BLOCK):
                positions = np.arange(start, min(start + BLOCK, len(self.samples)))
                yield positions, self.store[self.samples[positions]]
            return
        order = np.argsort(self.samples)
        for positions in np.split(order, np.flatnonzero(np.diff(self.samples[order] // BLOCK)) + 1):
            rows = self.samples[positions]
            block = self.store.read(int(rows[0]), int(rows[-1]) + 1)
            yield positions, block if len(rows) == block.shape[0] else block[rows - rows[0]]

    def dense(self) -> np.ndarray:
        """Genes x samples."""
        values = np.empty((len(self.genes), len(self.samples)))
        for positions, block in self.blocks():
            values[:, positions] = block.toarray().T
        return values

    def sums(self, groups: np.ndarray) -> np.ndarray:
        """Genes x groups of samples."""
        sums = np.zeros((groups.max() + 1, len(self.genes)))
        for positions, block in self.blocks():
            present, local = np.unique(groups[positions], return_inverse=True)
            members = as_sparse((np.ones(len(local)), (local, np.arange(len(local)))))
            sums[present] += (members @ block).toarray()
        return np.ascontiguousarray(sums.T)

    def times(self, weights: Any, mixing: np.ndarray) -> np.ndarray:
        """Samples x genes, times sparse weights of the genes, times a dense matrix. In single precision."""
        from scipy import sparse

        from ensinfer.kernels.sparse_product import dense_product

        def rows_of(matrix: Any) -> tuple[np.ndarray, ...]:
            return (
                matrix.indptr.astype(np.uint64),
                matrix.indices.astype(np.int32, copy=False).view(np.uint32),
                matrix.data,
            )

        # The weights are put in the order of the stored genes, which is far cheaper than the reverse.
        stored = np.arange(self.store.shape[1] if self.merging is None else self.merging.shape[1])
        placing = sparse.csr_array(
            (np.ones(len(self.genes)), (self.genes, np.arange(len(self.genes)))), (len(stored), len(self.genes))
        )
        right = rows_of((placing @ weights).astype(np.float32))
        mixing = mixing.astype(np.float32)
        product = np.empty((len(self.samples), mixing.shape[1]), np.float32)
        for positions, block in replace(self, genes=stored).blocks():
            product[positions] = dense_product(rows_of(block), right, len(mixing)) @ mixing
        return product

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """Each gene's mean and variance."""
        sums, squares = np.zeros((2, len(self.genes)))
        for _, block in self.blocks():
            sums += np.bincount(block.indices, block.data, len(sums))
            squares += np.bincount(block.indices, block.data**2, len(sums))
        means = sums / len(self.samples)
        return means, np.maximum(squares / len(self.samples) - means**2, 0)
