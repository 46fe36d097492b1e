"""PCA and the face pipeline with scikit-learn's interface, without depending on it."""
