// From accessions and FASTQ files to one count table.

include { code } from './caching'
include { keepAndDrop; keptFiles; keptFolder } from './dropping'
include { bySample; onlyIf; samplesOf } from './runs'
include { bulleted; options; pick; readJson } from './support'
include { DOWNLOADS } from './downloads'
include { HISAT2 } from './hisat2'
include { TRANSCRIPT_INDEX } from './transcript_index'
include { INSPECT_READS } from '../modules/inspect_reads'
include { FASTQC } from '../modules/fastqc'
include { KALLISTO_QUANT } from '../modules/kallisto_quant'
include { SAMPLE_COUNTS } from '../modules/sample_counts'
include { MULTIQC } from '../modules/multiqc'

workflow READS {
    take:
    run
    given
    failureFolder

    main:
    TRANSCRIPT_INDEX(run.filter { r -> r.plan.quantifier == 'kallisto' })
    listed = run.flatMap { r -> samplesOf(r.plan.runs) }

    // Samples whose downloads will be dropped take turns, so that only a few are on the disk at once.
    turns = new java.util.concurrent.Semaphore(2 * given.parallel_downloads)
    toDrop = listed
        .filter { _sample, about -> given.drop_downloads && about.accessions }
        .combine(TRANSCRIPT_INDEX.out.index)
        .map { sample, about, index -> [sample, about + [folder: keptFolder(sample, about, index)]] }
        .map { sample, about -> [sample, about + [kept: keptFiles(about.folder)]] }
    inTurn = toDrop
        .filter { _sample, about -> !about.kept }
        .map { sample, about ->
            turns.acquire()
            [sample, about]
        }
    wanted = listed.filter { _sample, about -> !(given.drop_downloads && about.accessions) }.mix(inTurn)

    runs = wanted.flatMap { _sample, about -> about.runs }
    local = runs.filter { _meta, entry -> entry.reads }.map { meta, entry -> [meta, entry.reads] }
    remote = runs.filter { _meta, entry -> entry.accession }.map { meta, entry -> [[id: entry.accession], meta] }
    DOWNLOADS(remote.map { accession, _meta -> accession }, given)
    downloaded = remote.join(DOWNLOADS.out.reads).map { _accession, meta, reads -> [meta, reads] }

    samples = bySample(local.mix(downloaded))
    INSPECT_READS(code('inspect-reads'), samples.map { sample, own -> forInspection(sample, own) }, TRANSCRIPT_INDEX.out.words.toList())
    inspected = wanted
        .join(samples)
        .join(INSPECT_READS.out.inspection)
        .map { sample, about, own, inspection -> [sample, about + [runs: own, inspection: inspection, found: readJson(inspection)]] }
    whole = inspected.filter { _sample, about -> !about.found.fault }
    wholeRuns = whole.flatMap { _sample, about -> about.runs.collect { one -> [one.meta, one.reads] } }

    FASTQC(onlyIf(wholeRuns, run.map { r -> r.plan.protocol.reads.fastqc }))
    HISAT2(run.filter { r -> r.plan.quantifier == 'hisat2' }, wholeRuns, given)
    KALLISTO_QUANT(whole.map { sample, about -> forKallisto(sample, about) }, TRANSCRIPT_INDEX.out.index)

    counted = whole.join(KALLISTO_QUANT.out.results)
    faulty = inspected.filter { _sample, about -> about.found.fault }.map { sample, about -> [sample, about, []] }
    byKallisto = counted
        .mix(faulty)
        .flatMap { _sample, about, results -> finish(about, results, turns) }
        .mix(toDrop.flatMap { _sample, about -> about.kept })
    aligned = onlyIf(whole, run.map { r -> r.plan.quantifier == 'hisat2' }).map { _sample, about -> about.inspection }

    SAMPLE_COUNTS(
        code('sample-counts'),
        run.map { r -> r.read_samples },
        byKallisto.filter { path -> path.name != 'versions.yml' }.mix(aligned, HISAT2.out.counts).toSortedList(),
        TRANSCRIPT_INDEX.out.genes.toList(),
        options(pick(given, ['min_mapped', 'min_counted'])),
    )
    MULTIQC(
        SAMPLE_COUNTS.out.log.mix(FASTQC.out.log, HISAT2.out.logs, byKallisto.filter { path -> path.extension == 'log' }).collect(sort: true),
        workflow.projectDir.resolve('assets/multiqc_config.yml'),
        given.demo ? 'Simulated reads from the stressrank demo.' : 'Reads processed by stressrank.',
    )

    // A failed sample stops the run, but only once the report that shows it is written.
    failed = SAMPLE_COUNTS.out.counts
        .filter { _table, problems -> readJson(problems) }
        .combine(MULTIQC.out.report)
        .map { _table, problems, _report ->
            def heading = "These samples failed; see ${failureFolder.toUriString()}. Mend them or remove them from the sheet, then -resume:"
            error(bulleted(heading, readJson(problems)))
        }
    counts = SAMPLE_COUNTS.out.counts.flatMap { table, problems -> readJson(problems) ? [] : [table] }.mix(failed)
    tables = SAMPLE_COUNTS.out.quality
    findings = TRANSCRIPT_INDEX.out.findings.mix(HISAT2.out.findings, SAMPLE_COUNTS.out.findings)
    versions = DOWNLOADS.out.versions.mix(FASTQC.out.versions, HISAT2.out.versions, byKallisto.filter { path -> path.name == 'versions.yml' }, MULTIQC.out.versions)

    emit:
    counts
    tables
    findings
    versions
}

def forInspection(sample, runs) {
    def filesPerRun = runs.collect { one -> one.reads.size() }
    return [sample, filesPerRun.join(','), runs.collectMany { one -> one.reads }]
}

def forKallisto(sample, about) {
    def strandedness = about.strandedness == 'auto' ? about.found.strandedness : about.strandedness
    return [sample, about.runs.collectMany { one -> one.reads }, about.runs.first().reads.size() == 2, strandedness]
}

// Gives the sample's files. Faulty reads have no results, and stay for the user to look at.
def finish(about, results, turns) {
    def own = results + [about.inspection]
    if (!about.folder) {
        return own
    }
    def kept = results ? keepAndDrop(own, about.folder, about.runs.collectMany { one -> one.reads }) : own
    turns.release()
    return kept
}
