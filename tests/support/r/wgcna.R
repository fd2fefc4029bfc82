# Usage: wgcna.R COUNTS POWER MODULES FITS. The same steps and settings as `stressrank coexpression`.
suppressMessages({ library(DESeq2); library(WGCNA) })
args <- commandArgs(TRUE)
counts <- round(as.matrix(read.delim(args[1], row.names = 1, check.names = FALSE)))
counts <- counts[rowMeans(counts >= 10) >= 0.25, ]
expression <- t(varianceStabilizingTransformation(counts))
enableWGCNAThreads(2)
fits <- pickSoftThreshold(expression, powerVector = seq(2, 30, 2), networkType = "signed")$fitIndices
write.table(fits, args[4], sep = "\t", quote = FALSE)
started <- Sys.time()
network <- blockwiseModules(
    expression, power = as.integer(args[2]), networkType = "signed", TOMType = "signed", maxBlockSize = 20000,
    minModuleSize = 30, reassignThreshold = 0, mergeCutHeight = 0.25, numericLabels = TRUE, nThreads = 2
)
cat("\nblockwiseModules seconds:", difftime(Sys.time(), started, units = "secs"), "\n")
write.table(data.frame(module = network$colors), args[3], sep = "\t", quote = FALSE)
