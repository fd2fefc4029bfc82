// The parameters, with a preset's files fetched into the cache and filled in.

include { code; stash } from './caching'
include { ownOrGiven; strict } from './support'
include { FETCH_PRESET } from '../modules/fetch_preset'

workflow PRESET {
    take:
    given

    main:
    parameters = channel.value(given)
    if (given.preset) {
        path = ownOrGiven('preset', given.preset)
        preset = readPreset(path)
        FETCH_PRESET(code('fetch-preset'), channel.fromList(wantedFiles(preset, given)), path, given.download_attempts)
        parameters = FETCH_PRESET.out.folder.toList().map { fetched -> filledIn(given, preset, fetched) }
    }

    emit:
    parameters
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
        .findAll { name, _sources -> name != 'fasta' || given.fetch_only || (given.input && !given.hisat2_index) }
        .collect { name, sources -> [id: "${name.replaceAll(/\W/, '')}-${digestOf(sources)}".toString(), parameter: name] }
}

def digestOf(sources) {
    return stash('sources.json', groovy.json.JsonOutput.toJson(sources).bytes).parent.name.take(12)
}

def filledIn(given, preset, fetched) {
    def found = fetched.collectEntries { meta, folder -> [meta.parameter, files("${folder}/*").toSorted() + given[meta.parameter]] }
    def dropped = [preset.drop_features, given.drop_features].findAll().join(',')
    return strict(given + found + [drop_features: dropped ?: null])
}
