# Reads the files that EnsInfer lays out for a command, and writes edges.tsv.
expression <- read.delim("expression.tsv", row.names = 1, check.names = FALSE, na.strings = "")
regulators <- readLines("tfs.txt")

partial <- ppcor::pcor(t(expression), method = "spearman")$estimate
dimnames(partial) <- list(rownames(expression), rownames(expression))

edges <- as.data.frame(as.table(partial[regulators, , drop = FALSE]))
names(edges) <- c("regulator", "target", "score")
write.table(edges, "edges.tsv", sep = "\t", row.names = FALSE, qmethod = "double")
