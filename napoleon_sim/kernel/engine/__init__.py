"""The compiled stages: deal, auction, tricks and settle. Only the kernel may import these."""
