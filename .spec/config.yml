lib_paths: [src]
test_paths: [test/spec]

severities:
  # The specs hold the product's main promises. The rest of the code answers to its own tests.
  change/uncovered_file: "off"
