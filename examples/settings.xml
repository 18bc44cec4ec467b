<?xml version="1.0" encoding="UTF-8"?>
<!-- Merged with the user's settings. The shop's build takes releases from their local repository before any remote one. -->
<settings>
  <mirrors>
    <!-- A mirror that names the repository goes before the user's mirror of "*". -->
    <mirror>
      <id>already-downloaded</id>
      <mirrorOf>already-downloaded</mirrorOf>
      <url>@localRepositoryUrl@</url>
    </mirror>
  </mirrors>
  <profiles>
    <profile>
      <id>already-downloaded</id>
      <repositories>
        <repository>
          <id>already-downloaded</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
          <!-- An older Freshet may be installed there. -->
          <snapshots>
            <enabled>false</enabled>
          </snapshots>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>already-downloaded</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>already-downloaded</activeProfile>
  </activeProfiles>
</settings>
