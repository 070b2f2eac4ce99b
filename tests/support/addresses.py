"""The path and query of /a.mp4?id=7, as each signing scheme spells them."""

SIGNED = [
    "/a.mp4?X-Amz-Algorithm=A&id=7&X-Amz-Credential=SECRET&X-Amz-Date=1&X-Amz-Signature=SECRET",
    "/a.mp4?id=7&X-Goog-Expires=60&X-Goog-Signature=SECRET",
    "/a.mp4?id=7&x-oss-date=1&x-oss-signature=SECRET",
    "/a.mp4?q-ak=SECRET&q-signature=SECRET&id=7",
    "/a.mp4?Expires=1&Signature=SECRET&Key-Pair-Id=K&id=7",
    "/a.mp4?id=7&Policy=SECRET&Signature=SECRET&Key-Pair-Id=K",
    "/a.mp4?AWSAccessKeyId=SECRET&Expires=1&Signature=SECRET&id=7",
    "/a.mp4?id=7&sv=2022&sp=r&se=2030&sr=b&sig=SECRET",
    "/a.mp4?_nc_cat=1&id=7&oh=SECRET&oe=1",
    "/a.mp4?hdnts=exp=1~acl=/*~hmac=SECRET&id=7",
    "/exp=1~acl=%2F*~hmac=SECRET/a.mp4?id=7",
    "/bcdn_token=SECRET&expires=1/a.mp4?id=7",
]
