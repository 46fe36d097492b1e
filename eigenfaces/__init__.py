"""Face recognition by PCA, on our own Householder and QR eigensolver."""
