"""BPMN 2.0: from a description to elements, to their layout, to XML and SVG."""
