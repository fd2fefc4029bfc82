// Reads are trimmed, aligned to the genome, and counted in genes.

include { bySample; onlyIf } from './runs'
include { REFERENCE } from './reference'
include { FASTP } from '../modules/fastp'
include { TRIMMOMATIC } from '../modules/trimmomatic'
include { HISAT2_ALIGN } from '../modules/hisat2_align'
include { SAMTOOLS_SORT } from '../modules/samtools_sort'
include { FEATURECOUNTS } from '../modules/featurecounts'

workflow HISAT2 {
    take:
    run
    reads // each sequencing run's [meta, reads]
    given

    main:
    settings = run.map { r -> r.plan.protocol.reads }
    REFERENCE(run, given)
    FASTP(onlyIf(reads, settings.map { s -> s.trimmer == 'fastp' }))
    TRIMMOMATIC(onlyIf(reads, settings.map { s -> s.trimmer == 'trimmomatic' }))
    trimmed = bySample(FASTP.out.reads.mix(TRIMMOMATIC.out.reads))

    HISAT2_ALIGN(
        trimmed.map { sample, runs -> forAlignment(sample, runs) },
        REFERENCE.out.hisat2_index,
        REFERENCE.out.splice_sites,
        REFERENCE.out.max_intron,
        settings.map { s -> s.sort_alignments ? 'all' : given.save_bam ? 'primary' : 'positions' },
    )
    sorts = settings.map { s -> s.sort_alignments || given.save_bam }
    SAMTOOLS_SORT(onlyIf(HISAT2_ALIGN.out.bam, sorts))
    unsorted = onlyIf(HISAT2_ALIGN.out.bam, sorts.map { sorted -> !sorted })
    FEATURECOUNTS(unsorted.mix(SAMTOOLS_SORT.out.bam), REFERENCE.out.exons)

    counts = FEATURECOUNTS.out.counts.map { _meta, path -> path }.mix(HISAT2_ALIGN.out.log)
    logs = FASTP.out.log.mix(TRIMMOMATIC.out.log, HISAT2_ALIGN.out.log)
    findings = REFERENCE.out.findings
    versions = FASTP.out.versions.mix(TRIMMOMATIC.out.versions, HISAT2_ALIGN.out.versions, SAMTOOLS_SORT.out.versions, FEATURECOUNTS.out.versions)

    emit:
    counts
    logs
    findings
    versions
}

def forAlignment(sample, runs) {
    def firstMates = runs.collect { one -> one.reads.first() }
    def secondMates = runs.collectMany { one -> one.reads.drop(1) }
    return [sample + [paired: !secondMates.isEmpty()], firstMates, secondMates]
}
