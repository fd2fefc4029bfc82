// From accessions and FASTQ files to one count table. A sample's reads may be in several sequencing runs.

include { code } from './caching'
include { bulleted; options; pick; readJson } from './support'
include { DOWNLOADS } from './downloads'
include { REFERENCE } from './reference'
include { INSPECT_READS } from '../modules/inspect_reads'
include { FASTQC } from '../modules/fastqc'
include { FASTP } from '../modules/fastp'
include { TRIMMOMATIC } from '../modules/trimmomatic'
include { HISAT2_ALIGN } from '../modules/hisat2_align'
include { SAMTOOLS_SORT } from '../modules/samtools_sort'
include { FEATURECOUNTS } from '../modules/featurecounts'
include { SAMPLE_COUNTS } from '../modules/sample_counts'
include { MULTIQC } from '../modules/multiqc'

workflow READS {
    take:
    run
    given
    failureFolder

    main:
    settings = run.map { r -> r.plan.protocol.reads }
    listed = run.flatMap { r -> numberedRuns(r.plan.runs) }
    local = listed.filter { _meta, entry -> entry.reads }.map { meta, entry -> [meta, entry.reads] }
    remote = listed.filter { _meta, entry -> entry.accession }.map { meta, entry -> [[id: entry.accession], meta] }
    DOWNLOADS(remote.map { accession, _meta -> accession }, given)
    downloaded = remote.join(DOWNLOADS.out.reads).map { _accession, meta, reads -> [meta, reads] }
    REFERENCE(run, given)

    samples = bySample(local.mix(downloaded))
    INSPECT_READS(code('inspect-reads'), samples.map { sample, runs -> forInspection(sample, runs) })
    whole = samples
        .join(INSPECT_READS.out.inspection)
        .flatMap { _sample, runs, inspection -> readJson(inspection).fault ? [] : runs }
        .map { one -> [one.meta, one.reads] }

    FASTQC(onlyIf(whole, settings.map { s -> s.fastqc }))
    FASTP(onlyIf(whole, settings.map { s -> s.trimmer == 'fastp' }))
    TRIMMOMATIC(onlyIf(whole, settings.map { s -> s.trimmer == 'trimmomatic' }))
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

    ofSamples = INSPECT_READS.out.inspection.mix(FEATURECOUNTS.out.counts).map { _meta, path -> path }
    SAMPLE_COUNTS(
        code('sample-counts'),
        run.map { r -> r.read_samples },
        ofSamples.mix(HISAT2_ALIGN.out.log).toSortedList(),
        options(pick(given, ['min_mapped', 'min_counted'])),
    )
    MULTIQC(
        SAMPLE_COUNTS.out.log.mix(FASTQC.out.log, FASTP.out.log, TRIMMOMATIC.out.log, HISAT2_ALIGN.out.log).collect(sort: true),
        workflow.projectDir.resolve('assets/multiqc_config.yml'),
        given.demo ? 'Simulated reads from the stressrank demo.' : 'Reads processed by stressrank.',
    )

    // A failed sample stops the run, but only once the report that shows it is written.
    counts = SAMPLE_COUNTS.out.counts
        .combine(MULTIQC.out.report)
        .map { table, problems, _report ->
            def heading = "These samples failed; see ${failureFolder.toUriString()}. Mend them or remove them from the sheet, then -resume:"
            readJson(problems) ? error(bulleted(heading, readJson(problems))) : table
        }
    tables = SAMPLE_COUNTS.out.quality
    findings = REFERENCE.out.findings.mix(SAMPLE_COUNTS.out.findings)
    versions = DOWNLOADS.out.versions.mix(FASTQC.out.versions, FASTP.out.versions, TRIMMOMATIC.out.versions, HISAT2_ALIGN.out.versions, SAMTOOLS_SORT.out.versions, FEATURECOUNTS.out.versions, MULTIQC.out.versions)

    emit:
    counts
    tables
    findings
    versions
}

// A run's meta holds nothing about other samples, so adding one repeats no task.
def numberedRuns(runs) {
    return runs
        .groupBy { entry -> entry.id }
        .collectMany { sample, own ->
            own.withIndex().collect { entry, i ->
                def id = own.size() > 1 ? "${sample}_run${i + 1}".toString() : sample
                [[id: id, sample: sample, runs: own.size()], entry]
            }
        }
}

// From each run's [meta, reads] to each sample's [meta, runs]. A sample goes on as soon as all its runs are there.
def bySample(runs) {
    return runs
        .map { meta, reads -> [groupKey(meta.sample, meta.runs), [meta: meta, reads: reads]] }
        .groupTuple()
        .map { sample, own -> [[id: sample.toString()], own.toSorted { one -> one.meta.id }] }
}

def forInspection(sample, runs) {
    def filesPerRun = runs.collect { one -> one.reads.size() }
    return [sample, filesPerRun.join(','), runs.collectMany { one -> one.reads }]
}

def forAlignment(sample, runs) {
    def firstMates = runs.collect { one -> one.reads.first() }
    def secondMates = runs.collectMany { one -> one.reads.drop(1) }
    return [sample + [paired: !secondMates.isEmpty()], firstMates, secondMates]
}

// The items of [meta, files] if `condition`, a value channel, is true, and otherwise none.
def onlyIf(items, condition) {
    return items.combine(condition).flatMap { meta, paths, holds -> holds ? [[meta, paths]] : [] }
}
