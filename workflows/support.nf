// Helpers for parameters and maps, and for keeping users' text out of the shell's reach.

// One of the YAML files under assets/, by name, or else the user's own.
def ownOrGiven(kind, name) {
    def ours = workflow.projectDir.resolve("assets/${kind}s/${name}.yaml")
    def path = ours.exists() ? ours : file(name, glob: false)
    if (!path.exists() || path.isDirectory()) {
        def names = filesIn(ours.parent).collect { known -> known.baseName }
        error("--${kind} is ${names.sort().join(', ')} or a YAML file. There is no such file as ${path}.")
    }
    return path
}

// By name. A pattern in a string would lose a bucket's scheme, and find nothing.
def filesIn(folder) {
    return java.nio.file.Files.list(folder).withCloseable { paths -> paths.toList() }.toSorted { path -> path.name }
}

def readJson(path) {
    return new groovy.json.JsonSlurperClassic().parseText(path.getText('UTF-8'))
}

def parameterGroups() {
    return readJson(workflow.projectDir.resolve('nextflow_schema.json'))['$defs'].values()
}

def parameterSchemas() {
    return parameterGroups().collectEntries { group -> group['properties'] }
}

// The map, made to fail on a key that it lacks. Groovy would give null, and a step would be skipped without a word.
def strict(map) {
    return map.withDefault { key ->
        def failure = new IllegalArgumentException("There is no key '${key}', only ${map.keySet().join(', ')}.")
        // Some operators lose what their closure throws, and the run would wait for ever.
        log.error(failure.message)
        nextflow.Global.session.abort(failure)
        throw failure
    }
}

// Unlike subMap, it fails where a strict map lacks a key.
def pick(map, keys) {
    return keys.collectEntries { key -> [key, map[key]] }
}

def quote(value) {
    return "'" + value.toString().replace("'", "'\\''") + "'"
}

// `--name=value` for each value, and nothing where there is none.
def option(name, values) {
    def listed = values instanceof Collection ? values : [values]
    return listed.findAll { value -> value != null }.collect { value -> quote("--${name}=${value}") }.join(' ')
}

// A command's arguments, for a process: the name that each file goes under, the files to stage, and the other options.
def commandArguments(valuesByName) {
    def filesByName = valuesByName.findAll { _name, value -> value instanceof List && value.every { item -> item instanceof Path } }
    def names = filesByName.collectMany { name, paths -> paths.collect { _path -> name } }
    def paths = filesByName.collectMany { _name, own -> own }
    def others = valuesByName.findAll { name, _value -> !filesByName.containsKey(name) }
    return [names, paths, options(others)]
}

def fileOptions(names, staged) {
    def paths = staged instanceof Collection ? staged : [staged]
    return names.withIndex().collect { name, i -> option(name, paths[i]) }.join(' ')
}

def options(valuesByName) {
    return valuesByName.collect { name, value -> option(name, value) }.findAll().join(' ')
}

// For error(), which must be called in an operator's own closure: from a function there, its text is lost.
def bulleted(heading, problems) {
    return "${heading}\n" + problems.collect { problem -> '  - ' + problem.toString().replace('\n', '\n      ') }.join('\n')
}

// Shell lines that link a run's files as <id>_1.fastq[.gz] and so on, since tools go by names, and those names.
def linkedReads(id, reads) {
    def names = reads.withIndex().collect { read, i -> "${id}_${i + 1}.fastq${read.name.toLowerCase().endsWith('.gz') ? '.gz' : ''}" }
    return [link: names.withIndex().collect { name, i -> "ln -s ${quote(reads[i])} ${name}" }.join('; '), names: names]
}

// Shell lines that link the one HISAT2 index in the folder `index` as `genome`, whatever its files are called.
def linkedIndex() {
    return '''
        shopt -s nullglob
        first=(index/*.1.ht2 index/*.1.ht2l)
        if (( ${#first[@]} != 1 )); then
            echo "--hisat2_index must be a folder with one index (.ht2 or .ht2l files); it has ${#first[@]}." >&2
            exit 1
        fi
        for part in "${first[0]%.1.ht2*}".[1-8].ht2*; do ln -s "$part" "genome${part#"${first[0]%.1.ht2*}"}"; done
    '''
}

// All of a step's files as one item, under the name of the field by which a source of evidence takes them.
def forSources(name, outputs) {
    return outputs
        .flatMap { own -> own instanceof Collection ? own : [own] }
        .toList()
        .map { paths -> [name, paths.toSorted { path -> path.name + path.toUriString() }] }
}
