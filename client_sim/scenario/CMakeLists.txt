sightline_module(scenario PUBLIC common PRIVATE harness PkgConfig::utf8proc)

# The rows of the language's tables leave out what they don't use.
target_compile_options(scenario PRIVATE -Wno-missing-field-initializers)
