# Usage: deseq2.R COUNTS SHEET FORMULA TREATMENT OUTPUT [CORES]. TREATMENT `last` takes the last coefficient.
suppressMessages(library(DESeq2))
args <- commandArgs(TRUE)
sheet <- read.csv(args[2], row.names = 1, colClasses = "factor")
sheet$condition <- relevel(sheet$condition, "control")
counts <- round(as.matrix(read.delim(args[1], row.names = 1, check.names = FALSE)))[, rownames(sheet)]
cores <- if (is.na(args[6])) 1 else as.integer(args[6])
BiocParallel::register(BiocParallel::MulticoreParam(cores))
fit <- DESeq(DESeqDataSetFromMatrix(counts, sheet, as.formula(args[3])), quiet = TRUE, parallel = cores > 1)
table <- if (args[4] == "last") results(fit, alpha = 0.05) else results(fit, c("condition", args[4], "control"), alpha = 0.05)
write.table(table, args[5], sep = "\t", quote = FALSE)
