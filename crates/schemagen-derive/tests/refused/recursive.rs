use schemagen::SparkSchema;

#[derive(SparkSchema)]
struct Tree {
    children: Vec<Tree>,
}

#[derive(SparkSchema)]
struct Employee {
    team: Box<Team>,
}

#[derive(SparkSchema)]
struct Team {
    members: Vec<Employee>,
}

fn main() {}
