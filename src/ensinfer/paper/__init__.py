"""The EnsInfer paper (Shen, Coruzzi and Shasha 2023), reproduced under its own protocol and under ours."""
