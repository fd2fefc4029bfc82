// The parameters, with a preset's files and the references fetched into the cache and filled in.

include { code; stash } from './caching'
include { filesIn; ownOrGiven; strict } from './support'
include { FETCH_PRESET } from '../modules/fetch_preset'

workflow PRESET {
    take:
    given

    main:
    path = given.preset ? ownOrGiven('preset', given.preset) : null
    preset = path ? readPreset(path) : [files: [:]]
    references = referencesOf(given)
    wanted = wantedFiles(preset, given).collect { meta -> [meta, path] } + wantedReferences(references, leftOut(given))
    checkLeftOut(given, [preset] + references.findAll { one -> !one.isDirectory() }.collect { one -> readPreset(one) })
    FETCH_PRESET(code('fetch-preset'), channel.fromList(wanted), given.download_attempts)
    parameters = FETCH_PRESET.out.folder.toList().map { fetched ->
        filledIn(given + [reference: references.findAll { one -> one.isDirectory() }], preset, fetched)
    }

    emit:
    parameters
}

// Each is a folder, or a preset's YAML file. A bare name that is a preset's means the preset.
def referencesOf(given) {
    def whole = given.reference ? file(given.reference, glob: false) : null
    def names = whole?.exists() ? [given.reference] : (given.reference ?: '').tokenize(',').collect { name -> name.trim() }
    return names.unique().collect { name ->
        def ours = workflow.projectDir.resolve("assets/presets/${name.toLowerCase()}.yaml")
        def path = ours.exists() ? ours : file(name, glob: false)
        if (!path.isDirectory() && !(path.exists() && path.extension in ['yaml', 'yml'])) {
            error("--reference is arabidopsis, rice, a folder or a preset's YAML file. ${path} is none of those.")
        }
        if (path.toString() =~ /[$`]/) {
            error("--reference: a path cannot hold a dollar sign or a backtick. Rename ${path}.")
        }
        path.normalize()
    }
}

def wantedReferences(references, without) {
    // A reference is nothing without its labels.
    def left_out = without.intersect(['proteins', 'terms']).join(',') ?: null
    return references
        .findAll { path -> !path.isDirectory() }
        .collect { path ->
            def id = "reference-${digestOf([path.baseName, readPreset(path).files, left_out].findAll())}".toString()
            [[id: id, parameter: 'reference', left_out: left_out], path]
        }
}

// STRING's aliases and the ontology are of no use without the files that they go with.
def leftOut(given) {
    def named = (given.preset_without ?: '').tokenize(',').collect { name -> name.trim() }
    def companions = [ppi: 'ppi_aliases', go_annotations: 'go_obo', go_obo: 'go_annotations', gff: 'fasta']
    return named + named.findAll { name -> !given.getOrDefault(name, null) }.collect { name -> companions[name] }.findAll()
}

def checkLeftOut(given, presets) {
    def sources = presets.collectMany { preset -> preset.files.keySet().toList() }.unique()
    def unknown = (given.preset_without ?: '').tokenize(',').collect { name -> name.trim() } - sources
    if (unknown) {
        error("--preset_without: no preset here has ${unknown.join(', ')}.${sources ? ' They have ' + sources.join(', ') + '.' : ''}")
    }
}

def readPreset(path) {
    def preset = new org.yaml.snakeyaml.Yaml().load(path.getText('UTF-8'))
    if (!(preset instanceof Map && preset.files instanceof Map)) {
        error("${path.name} needs `files`, which gives each parameter its source.")
    }
    return preset
}

// Each folder is named after its sources, so a changed address is fetched again and nothing else is.
def wantedFiles(preset, given) {
    return preset.files
        .findAll { name, _sources -> !(name in leftOut(given)) }
        .findAll { name, _sources -> !given.getOrDefault(name, null) || name in ['features', 'terms'] }
        .findAll { name, _sources -> name != 'labels' || !given.model }
        .findAll { name, _sources -> name != 'fasta' || given.fetch_only || (given.input && !given.hisat2_index && !given.transcripts) }
        .collect { name, sources -> [id: "${name.replaceAll(/\W/, '')}-${digestOf(sources)}".toString(), parameter: name] }
}

def digestOf(sources) {
    return stash('sources.json', groovy.json.JsonOutput.toJson(sources).bytes).parent.name.take(12)
}

def filledIn(given, preset, fetched) {
    def found = fetched
        .groupBy { meta, _folder -> meta.parameter }
        .collectEntries { name, own ->
            def paths = own.collectMany { _meta, folder -> filesIn(folder) }
            [name, paths.toSorted { path -> path.name } + given[name]]
        }
    def dropped = [preset.drop_features, given.drop_features].findAll().join(',')
    return strict(given + found + [drop_features: dropped ?: null, gene_link: given.gene_link ?: preset.gene_link])
}
