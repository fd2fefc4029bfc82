// The index, and the annotation's files by content, so that only a real change aligns again.

include { byContent; code } from './caching'
include { commandArguments; pick } from './support'
include { HISAT2_BUILD } from '../modules/hisat2_build'
include { HISAT2_INSPECT } from '../modules/hisat2_inspect'
include { PREPARE_REFERENCE } from '../modules/prepare_reference'

workflow REFERENCE {
    take:
    run
    given

    main:
    index = run.map { r -> r.given.hisat2_index[0] }
    genome = run.map { r -> r.given.fasta[0] }
    if (given.hisat2_index) {
        genome = HISAT2_INSPECT(index).summary
    }
    else {
        index = HISAT2_BUILD(genome).index
    }
    PREPARE_REFERENCE(
        code('reference'),
        genome.combine(run).map { path, r -> commandArguments([genome: [path]] + pick(r.given, ['gff', 'chromosome_aliases'])) }.first(),
    )

    hisat2_index = index
    exons = PREPARE_REFERENCE.out.exons.map { path -> byContent(path) }
    splice_sites = PREPARE_REFERENCE.out.splice_sites.map { path -> byContent(path) }
    max_intron = PREPARE_REFERENCE.out.max_intron.map { path -> path.text.trim() }
    findings = PREPARE_REFERENCE.out.findings

    emit:
    hisat2_index
    exons
    splice_sites
    max_intron
    findings
}
