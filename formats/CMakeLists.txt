sightline_module(formats PUBLIC common PRIVATE ${CSV_LIBRARY})
