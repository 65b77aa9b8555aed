"""What a dataset says, in terms that do not depend on how its people and groups are numbered."""


def members(dataset):
    """{"livesIn=Tokyo": {"Alice", "David"}, ...}"""
    index = dataset.index
    return {
        f"{described.name}={bucket.key}": set(dataset.ids.gather(index.members(group)))
        for group, (described, bucket) in enumerate(index.descriptions)
    }


def labels(dataset):
    return {f"{group['property']}={group['bucket']}": group["label"] for group in dataset.inspect()["groups"]}


def numbers(dataset, column):
    return {
        id: value for id, value in zip(dataset.ids, dataset.numbers(column).tolist(), strict=True) if value == value
    }


def index_contents(dataset):
    index = dataset.index
    return index.properties, [array.tobytes() for array in (*index.links, *index.numbering)], dataset.ids.to_list()
