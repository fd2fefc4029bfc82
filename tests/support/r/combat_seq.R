# Usage: combat_seq.R COUNTS SHEET FORMULA OUTPUT. The formula names what to protect.
suppressMessages(library(sva))
args <- commandArgs(TRUE)
sheet <- read.csv(args[2], row.names = 1, colClasses = "factor")
counts <- as.matrix(read.delim(args[1], row.names = 1, check.names = FALSE))[, rownames(sheet)]
corrected <- ComBat_seq(counts, sheet$study, covar_mod = model.matrix(as.formula(args[3]), sheet))
write.table(corrected, args[4], sep = "\t", quote = FALSE)
