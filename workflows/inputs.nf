// Checks the inputs, and emits the run: one map of the parameters, the plan, and the check's files by content.

include { byContent; code; stash } from './caching'
include { bulleted; commandArguments; ownOrGiven; parameterSchemas; pick; readJson; strict } from './support'
include { SIMULATE } from '../modules/simulate'
include { CHECK_INPUTS } from '../modules/check_inputs'

workflow INPUTS {
    take:
    filled
    given

    main:
    protocol = ownOrGiven('protocol', given.protocol)
    regions = given.regions ? [regionsFile(given.regions)] : []
    if (regions && !regions[0].isFile()) {
        error("--regions takes a file, or intervals such as chr1:1000-2000. There is no ${regions[0]}.")
    }
    parameters = filled.map { own -> strict(own + [regions: regions]) }
    if (given.demo) {
        log.info('This demo runs on a simulated study: its genes are not real.')
        SIMULATE(code('simulate'))
        parameters = SIMULATE.out.study.map { study -> demoFiles(study, given) }.combine(parameters).map { demo, own -> strict(own + demo) }
    }

    CHECK_INPUTS(code('check'), parameters.map { own -> checkArguments(own, protocol) })
    run = parameters
        .combine(CHECK_INPUTS.out.checked)
        .map { own, checked -> describeRun(own, checked) }
        .map { described -> described.problems ? error(bulleted('Nothing was run. Put these right and start again:', described.problems)) : described }
        .first()

    emit:
    run
}

// A file, or intervals typed in its place.
def regionsFile(regions) {
    return regions ==~ /[^\/]+:\s*[\d,]+\s*(-|\.\.)\s*[\d,]+/ ? stash('regions.txt', "${regions}\n".getBytes('UTF-8')) : file(regions, glob: false)
}

def checkArguments(parameters, protocol) {
    def checked = parameterSchemas().findAll { _name, schema -> schema.checked }.keySet()
    def further = [
        protocol: [protocol],
        has_hisat2_index: parameters.hisat2_index as boolean,
        // salmon and kallisto give every sample's file one name, so its folder must say which it is.
        counts_folder: parameters.counts.collect { path -> path.toAbsolutePath().parent.name },
    ]
    return commandArguments(pick(parameters, checked) + further) + [stampOf(parameters.reference)]
}

// Nextflow does not see a change inside a folder, so each of its files' size and time comes with it.
def stampOf(folders) {
    def paths = folders.collectMany { folder -> folder.list().toList().toSorted().collect { name -> folder.resolve(name) } }
    return paths.findAll { path -> path.isFile() }.collect { path -> [path.name, path.size(), path.lastModified()] }
}

// The simulated study's files, wherever the user gave none of her own.
def demoFiles(study, given) {
    def names = [
        labels: ['labels.tsv'],
        input: ['samples.csv'],
        fasta: ['genome.fa'],
        gff: ['genes.gff3'],
        features: ['features.tsv', 'eqtl.txt'],
        ppi: ['string_links.txt'],
        ppi_aliases: ['string_aliases.txt'],
        terms: ['terms.tsv'],
        proteins: ['proteins.faa'],
        go_annotations: ['go_annotations.tsv'],
        go_obo: ['go.obo'],
        regions: ['qtl.bed'],
    ]
    return names
        .findAll { name, _paths -> !given[name] && !(name == 'labels' && given.model) }
        .collectEntries { name, paths -> [name, paths.collect { path -> study.resolve(path) }] }
}

def describeRun(parameters, checked) {
    def plan = readJson(checked.resolve('plan.json'))
    // The reads are looked for here, since staging them all for the check could mean copying terabytes.
    def runs = plan.runs.collect { run ->
        run + [reads: [run.fastq_1, run.fastq_2].findAll().collect { path -> besideSheet(parameters.input[0], path) }]
    }
    def missing = runs.collectMany { run ->
        run.reads.findAll { path -> !path.exists() }.collect { path -> "${parameters.input[0].name}, line ${run.line}: there is no ${path.toUriString()}." }
    }
    def problems = readJson(checked.resolve('problems.json')) + missing + esmFaults(parameters.embeddings)
    if (!problems) {
        plan.readings.each { reading -> log.info(reading) }
        readJson(checked.resolve('findings.json')).notes.each { note -> log.info("Note: ${note}") }
    }
    if (plan.fits && !problems) {
        log.info("Up to ${String.format(java.util.Locale.US, '%,d', plan.fits)} model fits lie ahead.")
    }

    def protocol = strict(plan.protocol.collectEntries { name, section -> [name, strict(section)] })
    def run = [
        given: parameters,
        problems: problems,
        plan: strict(plan + [runs: runs, protocol: protocol]),
        to_cluster: written(plan, checked, /to_cluster\/.*/).collect { path -> [[id: path.baseName], path] },
        species: written(plan, checked, /species\/.*\.zip/),
        species_proteins: written(plan, checked, /species\/.*\.faa/),
    ]
    return strict(run + checkedFiles(plan, checked))
}

// By their names without the ending. One that these inputs did not call for is null.
def checkedFiles(plan, checked) {
    def names = [
        'genes.txt', 'gene_ids.txt', 'names.parquet', 'term_names.json', 'labels.json', 'families.parquet', 'regions.parquet', 'markers.parquet',
        'samples.json', 'read_samples.json', 'counts.parquet', 'transcript_genes.parquet', 'proteins.faa', 'references.faa',
        'learning.json', 'study.json', 'evidence.json', 'learnt.json', 'findings.json', 'versions.yml',
    ]
    return names.collectEntries { name -> [name.tokenize('.').first(), name in plan.files ? byContent(checked.resolve(name)) : null] }
}

// The plan lists the check's files, so one that cannot be found fails the run, and no step is skipped for it.
def written(plan, checked, pattern) {
    return plan.files.findAll { name -> name ==~ pattern }.collect { name -> byContent(checked.resolve(name)) }
}

def esmFaults(embeddings) {
    def folder = embeddings ? file(embeddings, glob: false) : null
    return folder?.isDirectory() && !folder.resolve('model.safetensors').exists() ? ["--embeddings: ${folder} has no model.safetensors."] : []
}

def besideSheet(sheet, path) {
    return path.contains('://') ? file(path, glob: false) : sheet.resolveSibling(path).normalize()
}
