def write_xml(batches, file):
    raise NotImplementedError
