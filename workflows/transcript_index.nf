// kallisto's index, and what goes with it. Files are taken by content, so that only a real change counts again.

include { byContent; code } from './caching'
include { commandArguments; pick } from './support'
include { TRANSCRIPTS } from '../modules/transcripts'
include { KALLISTO_INDEX } from '../modules/kallisto_index'

workflow TRANSCRIPT_INDEX {
    take:
    run

    main:
    TRANSCRIPTS(code('transcripts'), run.map { r -> commandArguments(sourceOfTranscripts(r)) })
    KALLISTO_INDEX(TRANSCRIPTS.out.fasta.map { path -> byContent(path) }, TRANSCRIPTS.out.decoys.map { path -> byContent(path) })

    index = KALLISTO_INDEX.out.index
    genes = TRANSCRIPTS.out.genes.map { path -> byContent(path) }
    words = TRANSCRIPTS.out.words.map { path -> byContent(path) }
    findings = TRANSCRIPTS.out.findings

    emit:
    index
    genes
    words
    findings
}

def sourceOfTranscripts(run) {
    return run.given.transcripts
        ? pick(run.given, ['transcripts', 'fasta']) + [transcript_genes: [run.transcript_genes]]
        : pick(run.given, ['gff', 'fasta', 'chromosome_aliases'])
}
