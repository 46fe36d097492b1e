"""scikit-learn's PCA, with the solver that it picks, and one nearest neighbour."""

from joblib import dump as save
from joblib import load
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from scripts.benchmarks.peers import command
from scripts.benchmarks.peers.plain import read_rows


def train(paths: list[str], names: list[str]) -> Pipeline:
    pca = PCA(min(command.COMPONENTS, len(paths) - 1), random_state=0)
    return make_pipeline(pca, KNeighborsClassifier(1)).fit(read_rows(paths), names)


def identify(model: Pipeline, paths: list[str]) -> list[str]:
    return model.predict(read_rows(paths)).tolist()


if __name__ == "__main__":
    command.main(train, save, load, identify)
