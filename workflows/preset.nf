// The parameters, with a preset's files and the references fetched into the cache and filled in.

include { code; stash } from './caching'
include { ownOrGiven; strict } from './support'
include { FETCH_PRESET } from '../modules/fetch_preset'

workflow PRESET {
    take:
    given

    main:
    path = given.preset ? ownOrGiven('preset', given.preset) : null
    preset = path ? readPreset(path) : [files: [:]]
    references = referencesOf(given)
    wanted = wantedFiles(preset, given).collect { meta -> [meta, path] } + wantedReferences(references)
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

def wantedReferences(references) {
    return references
        .findAll { path -> !path.isDirectory() }
        .collect { path -> [[id: "reference-${digestOf([path.baseName, readPreset(path).files])}".toString(), parameter: 'reference'], path] }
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
            def paths = own.collectMany { _meta, folder -> files("${folder}/*", type: 'any') }
            [name, paths.toSorted { path -> path.name } + given[name]]
        }
    def dropped = [preset.drop_features, given.drop_features].findAll().join(',')
    return strict(given + found + [drop_features: dropped ?: null, gene_link: given.gene_link ?: preset.gene_link])
}
