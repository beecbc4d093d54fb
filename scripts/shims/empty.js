// Stands in for the image and browser back ends of @xenova/transformers, which checks only that they are truthy.
export default {}
