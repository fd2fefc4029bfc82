# Usage: tximport.R GENES.tsv OUTPUT.tsv ABUNDANCE.tsv...
arguments <- commandArgs(TRUE)
summed <- tximport::tximport(
    arguments[-(1:2)], type = "kallisto", tx2gene = read.delim(arguments[1]), dropInfReps = TRUE,
    countsFromAbundance = "lengthScaledTPM", importer = read.delim
)
write.table(summed$counts, arguments[2], sep = "\t", col.names = NA)
