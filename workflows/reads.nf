// From accessions and FASTQ files to one count table.

include { bulleted; code; options; readJson } from './support'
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
    sorting = settings.map { s -> s.sort_alignments || given.save_bam }
    listed = run.flatMap { r -> numberedRuns(r.plan.runs) }
    remote = listed.filter { _meta, entry -> entry.accession }.map { meta, entry -> [entry.accession, meta] }
    DOWNLOADS(remote.map { accession, _meta -> accession }, given)
    REFERENCE(run, given)

    samples = bySample(
        listed
            .filter { _meta, entry -> entry.reads }
            .map { meta, entry -> [meta, entry.reads] }
            .mix(remote.join(DOWNLOADS.out.reads).map { _accession, meta, reads -> [meta, reads] })
    )
    INSPECT_READS(
        code('inspect-reads'),
        samples.map { id, runs -> [id, runs.collect { one -> one[1].size() }.join(','), runs.collectMany { one -> one[1] }] },
    )
    whole = samples
        .join(INSPECT_READS.out.inspection)
        .flatMap { _id, runs, inspection -> readJson(inspection).fault ? [] : runs }
        .combine(settings)

    FASTQC(whole.filter { row -> row[2].fastqc }.map { row -> row.take(2) })
    FASTP(whole.filter { row -> row[2].trimmer == 'fastp' }.map { row -> row.take(2) })
    TRIMMOMATIC(whole.filter { row -> row[2].trimmer == 'trimmomatic' }.map { row -> row.take(2) })
    HISAT2_ALIGN(
        bySample(FASTP.out.reads.mix(TRIMMOMATIC.out.reads)).map { id, runs -> [id, runs.collect { one -> one[1][0] }, runs.collectMany { one -> one[1].drop(1) }] },
        REFERENCE.out.hisat2_index,
        REFERENCE.out.splice_sites,
        REFERENCE.out.max_intron,
        settings.map { s -> s.sort_alignments ? 'all' : given.save_bam ? 'primary' : 'positions' },
    )
    aligned = HISAT2_ALIGN.out.bam.combine(sorting)
    SAMTOOLS_SORT(aligned.filter { row -> row[3] }.map { row -> row.take(3) })
    FEATURECOUNTS(aligned.filter { row -> !row[3] }.map { row -> row.take(3) }.mix(SAMTOOLS_SORT.out.bam), REFERENCE.out.exons)

    SAMPLE_COUNTS(
        code('sample-counts'),
        run.map { r -> r.read_samples },
        INSPECT_READS.out.inspection.map { _id, path -> path }.mix(HISAT2_ALIGN.out.log, FEATURECOUNTS.out.counts).toSortedList(),
        options(given.subMap(['min_mapped', 'min_counted'])),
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
        .collectMany { id, own ->
            own.withIndex().collect { entry, i -> [[id: own.size() > 1 ? "${id}_run${i + 1}".toString() : id, sample: id, runs: own.size()], entry] }
        }
}

// Each sample goes on as soon as all its runs are there.
def bySample(runs) {
    return runs
        .map { meta, reads -> [groupKey(meta.sample, meta.runs), [meta, reads]] }
        .groupTuple()
        .map { key, own -> [key.toString(), own.toSorted { one -> one[0].id }] }
}
